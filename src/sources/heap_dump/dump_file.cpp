#include "sources/heap_dump/dump_file.hpp"

#include <algorithm>
#include <array>

#include "model/heap_contents.hpp"

namespace gcmeter::sources::heap_dump {
namespace {

using RootKind = DumpFile::Root::Kind;

constexpr std::size_t longest_text = 300;

/// The record of a root: its id, and then so many more ids and numbers of four bytes.
struct RootRecord {
  std::uint8_t tag;
  RootKind kind;
  std::size_t ids;
  std::size_t numbers;
};
constexpr auto root_records = std::to_array<RootRecord>({{0xFF, RootKind::other, 0, 0},
                                                         {0x01, RootKind::native, 1, 0},
                                                         {0x02, RootKind::local, 0, 2},
                                                         {0x03, RootKind::local, 0, 2},
                                                         {0x04, RootKind::other, 0, 1},
                                                         {0x05, RootKind::type, 0, 0},
                                                         {0x06, RootKind::other, 0, 1},
                                                         {0x07, RootKind::other, 0, 0},
                                                         {0x08, RootKind::thread, 0, 2}});

const RootRecord* root_record(char tag) {
  const auto* const found = std::ranges::find(root_records, static_cast<std::uint8_t>(tag), &RootRecord::tag);
  return found == root_records.end() ? nullptr : found;
}

/// Takes values from the front of a record.
struct Fields {
  const char* take(std::size_t size) {
    if (std::cmp_greater(size, end - at)) throw DumpFile::CutShort{};
    return std::exchange(at, at + size);
  }
  Id id() { return file.id_at(take(file.id_size)); }
  std::uint32_t number() { return big_endian<std::uint32_t>(take(4)); }
  std::uint16_t count() { return big_endian<std::uint16_t>(take(2)); }
  ClassInfo::Field value(Id name) {
    const auto type = static_cast<std::uint8_t>(*take(1));
    const char* value = take(file.size_of(type));
    return {name, type, type == reference_type ? file.id_at(value) : 0};
  }

  const DumpFile& file;
  const char* at;
  const char* end;
};

}  // namespace

// "JAVA PROFILE 1.0.2", a zero, the size of ids, and the time.
const char* DumpFile::read_header() {
  constexpr std::size_t title_size = 19;
  if (bytes.size() < title_size + 12) throw InputError{"the heap dump was cut short before its first object"};
  id_size = big_endian<std::uint32_t>(bytes.data() + title_size);
  epoch_ms = static_cast<std::int64_t>(big_endian<std::uint64_t>(bytes.data() + title_size + 4));
  if (id_size != 4 && id_size != 8) throw InputError{"the heap dump is damaged: its ids have {} bytes", id_size};
  return bytes.data() + title_size + 12;
}

std::string_view DumpFile::read_top_record(const char*& at) {
  enum Tag : char { string = 1, loaded = 2, frame = 4, trace = 5, heap = 0x0C, part = 0x1C, heap_end = 0x2C };
  constexpr std::size_t header = 9;
  const auto room = static_cast<std::size_t>(bytes.end() - at);
  const char tag = *at;
  std::size_t size = room < header ? 0 : big_endian<std::uint32_t>(at + 5);
  // Up to JDK 13 the size of a part is filled in once all of it has been written.
  const bool lacks_size =
      (tag == heap || tag == part) && size == 0 && room > header && at[header] != part && at[header] != heap_end;
  if (room < header || size > room - header || lacks_size) {
    is_cut = true;
    size = room - std::min(room, header);
  }
  const std::string_view body{at + std::min(room, header), size};
  at = body.end();
  if (tag == heap || tag == heap_end) is_open_ = false;
  if (tag == heap || tag == part) return body;
  if (is_cut) return {};
  try {
    Fields fields{*this, body.begin(), body.end()};
    if (tag == string) {
      const Id id = fields.id();
      texts_[id] = body.substr(id_size, longest_text);
    } else if (tag == loaded) {
      const std::uint32_t number = fields.number();
      const Id id = classes_by_number_[number] = fields.id();
      fields.number();
      const std::string_view name = text(class_names_[id] = fields.id());
      const bool is_of_the_jdk =
          name.starts_with("jdk/internal/loader/ClassLoaders$") || name.starts_with("sun/misc/Launcher$");
      if (is_of_the_jdk && name.ends_with("ClassLoader") && permanent_loader_types_.size() < 8)
        permanent_loader_types_.push_back(id);
    } else if (tag == frame) {
      Frame& own = frames_[fields.id()];
      own.method = fields.id();
      fields.take(2 * id_size);
      own.type = fields.number();
    } else if (tag == trace) {
      const std::uint32_t number = fields.number();
      fields.take(8);
      stacks_[number] = {fields.at, fields.end};
    } else if (tag <= 0 || (tag > 0x0E && tag != heap_end)) {
      throw CutShort{};
    }
  } catch (const CutShort&) {
    throw InputError{"the heap dump is damaged at byte {}", body.begin() - header - bytes.begin()};
  }
  return {};
}

const char* DumpFile::read_class(const char* at, const char* end, ClassInfo* info) const {
  Fields fields{*this, at + 1, end};
  ClassInfo own{.id = fields.id()};
  fields.number();
  own.parent = fields.id();
  own.loader = fields.id();
  own.others = {fields.id(), fields.id()};  // Its signers and its protection domain.
  fields.take((2 * id_size) + 4);
  for (int left = fields.count(); left > 0; --left) own.others.push_back(fields.value(fields.count()).value);
  for (int left = fields.count(); left > 0; --left) own.statics.push_back(fields.value(fields.id()));
  for (int left = fields.count(); left > 0; --left) {
    const Id name = fields.id();
    own.fields.push_back({name, static_cast<std::uint8_t>(*fields.take(1))});
  }
  if (info != nullptr) *info = std::move(own);
  return fields.at;
}

const char* DumpFile::skip_other(const char* at, const char* end) const {
  constexpr char android_tag = static_cast<char>(0xFE);
  if (*at == 0x20) return read_class(at, end, nullptr);
  if (*at > 0x20 && *at <= 0x23) throw CutShort{};
  if (*at == android_tag) throw InputError{"it is a heap dump of Android; gcmeter reads only HotSpot's"};
  const RootRecord* root = root_record(*at);
  if (root == nullptr) throw InputError{"the heap dump is damaged at byte {}: no record begins so", at - bytes.begin()};
  Fields fields{*this, at, end};
  fields.take(1 + ((1 + root->ids) * id_size) + (4 * root->numbers));
  return fields.at;
}

void DumpFile::note_other(const char* record, const char* end) {
  const RootRecord* kind = root_record(*record);
  if (kind == nullptr) {
    read_class(record, end, &classes.emplace_back());
    return;
  }
  Fields fields{*this, record + 1, end};
  Root& root = roots.emplace_back(Root{fields.id(), kind->kind});
  if (kind->numbers < 2) return;
  root.thread = fields.number();
  root.detail = fields.number();
}

void DumpFile::finish() {
  is_cut |= is_open_;
  if (objects == 0) throw InputError{"the heap dump was cut short before its first object"};
  for (ClassInfo& type : classes) type.name = model::class_as_in_source(std::string{text(class_names_[type.id])});
}

Object DumpFile::object_at(const char* record) const {
  Object object;
  next(record, bytes.end(), object);
  return object;
}

std::string_view DumpFile::text(Id id) const {
  const auto found = texts_.find(id);
  return found == texts_.end() ? "?" : found->second;
}

std::vector<std::string> DumpFile::stack(std::uint32_t number) const {
  constexpr std::size_t deepest = 2048;
  const auto value_in = []<class Map>(const Map& map, Map::key_type key) {
    const auto found = map.find(key);
    return found == map.end() ? typename Map::mapped_type{} : found->second;
  };
  std::vector<std::string> methods;
  for (auto ids = value_in(stacks_, number); ids.size() >= id_size && methods.size() < deepest;
       ids.remove_prefix(id_size)) {
    const Frame frame = value_in(frames_, id_at(ids.begin()));
    const std::string_view type = text(value_in(class_names_, value_in(classes_by_number_, frame.type)));
    methods.push_back(model::class_as_in_source(std::string{type}).append(".").append(text(frame.method)));
  }
  return methods;
}

}  // namespace gcmeter::sources::heap_dump
