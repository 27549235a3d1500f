#include "sources/heap_dump/sizes.hpp"

namespace gcmeter::sources::heap_dump {
namespace {

/// The least distance from an instance of one class to the next object.
struct Gaps {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t with_least = 0;
  std::uint64_t all = 0;

  void add(const Gaps& other) {
    if (other.least < least) with_least = 0;
    least = std::min(least, other.least);
    with_least += other.least == least ? other.with_least : 0;
    all += other.all;
  }
};

/// So many of each class, and so many arrays, are looked at by each worker.
constexpr std::uint64_t enough_instances = 1000;
constexpr std::uint64_t enough_arrays = 100'000;

}  // namespace

Sizes::Sizes(const Objects& objects)
    : objects_{objects}, alignment_{std::clamp<std::uint64_t>(objects.addresses.alignment(), 8, 256)} {
  // The most common comes first.
  static constexpr auto layouts =
      std::to_array<Layout>({{16, 4}, {16, 8}, {12, 4}, {12, 8}, {24, 8}, {20, 8}, {24, 4}, {20, 4}});
  struct Seen {
    std::vector<Gaps> gaps;
    std::array<std::int64_t, layouts.size()> fits{};
    std::uint64_t arrays = 0;
  };
  std::vector<Seen> seen(worker_count(), {std::vector<Gaps>(objects.shapes.size())});
  objects.for_each([&](std::size_t worker, const Object& object, Objects::Kind kind) {
    Seen& own = seen[worker];
    const bool is_instance = object.kind == Object::Kind::instance;
    if (object.kind == Object::Kind::type ||
        (is_instance ? own.gaps[kind].all >= enough_instances : own.arrays >= enough_arrays))
      return;
    const std::uint64_t gap = objects.addresses.gap_after(object.id);
    if (gap == 0) return;
    if (is_instance) return own.gaps[kind].add({gap, 1, 1});
    ++own.arrays;
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      const std::uint64_t size = of_array(object, layouts[i]);
      own.fits[i] += static_cast<int>(size == gap) - static_cast<int>(size > gap);
    }
  });
  Seen& all = seen.front();
  for (const Seen& own : std::span{seen}.subspan(1)) {
    for (std::size_t kind = 0; kind < all.gaps.size(); ++kind) all.gaps[kind].add(own.gaps[kind]);
    std::ranges::transform(all.fits, own.fits, all.fits.begin(), std::plus{});
  }
  layout_ = layouts.at(static_cast<std::size_t>(std::ranges::max_element(all.fits) - all.fits.begin()));
  for (std::size_t kind = 0; kind < objects.shapes.size(); ++kind) {
    const Shape& shape = objects.shapes[kind];
    const std::uint64_t size =
        aligned(layout_.header() + shape.primitive_bytes + (shape.references * layout_.reference));
    // The JVM pads some classes, and gives others fields that a dump leaves out.
    constexpr std::uint64_t most_padding = 512;
    const Gaps& gaps = all.gaps[kind];
    const bool is_padded = gaps.least > size && gaps.least <= size + most_padding && gaps.with_least >= 4 &&
                           gaps.with_least >= gaps.all / 2 &&
                           (gaps.least <= size + 16 || shape.name.starts_with("java"));
    of_instances_.push_back(is_padded ? gaps.least : size);
  }
  add_classes();
}

/// The object of a class has the static fields, and some of the JVM's own.
void Sizes::add_classes() {
  constexpr std::uint64_t most_hidden = 64;
  const std::uint64_t bare = of_instances_[objects_.kind_named("java.lang.Class").value_or(0)];
  std::vector<std::uint64_t> hidden;
  for (const Shape& shape : objects_.shapes) {
    std::uint64_t size = bare;
    for (const ClassInfo::Field& field :
         shape.info ? std::span{shape.info->statics} : std::span<const ClassInfo::Field>{}) {
      // A dump adds some of its own, such as <resolved_references>.
      if (!objects_.file.text(field.name).starts_with('<'))
        size += field.type == reference_type ? layout_.reference : objects_.file.size_of(field.type);
    }
    of_classes_.push_back(aligned(size));
    if (shape.info) hidden.push_back(objects_.addresses.gap_after(shape.info->id) - aligned(size));
  }
  std::erase_if(hidden, [](std::uint64_t bytes) { return bytes > most_hidden; });
  std::ranges::sort(hidden);
  for (std::uint64_t& size : of_classes_) size += hidden.empty() ? 0 : hidden[hidden.size() / 4];
}

std::string Sizes::description() const {
  return fmt::format("{}-byte headers, {}-byte references, aligned to {} bytes", layout_.header(), layout_.reference,
                     alignment_);
}

}  // namespace gcmeter::sources::heap_dump
