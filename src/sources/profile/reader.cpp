#include "sources/profile/reader.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <functional>
#include <istream>
#include <set>
#include <variant>

#include "core/date.hpp"
#include "model/document.hpp"
#include "model/vocabulary.hpp"
#include "sources/profile/migrate.hpp"

namespace gcmeter::sources::profile {
namespace {

constexpr std::size_t size_limit = std::size_t{512} << 20U;
constexpr std::size_t deepest_json = 16;
constexpr std::size_t most_steps = 1000;

void check_schema(int schema) {
  if (schema > model::schema_version)
    throw InputError{"it is a profile of schema {}, which needs a newer gcmeter", schema};
}

// What a record must satisfy beyond its types.
void check(const auto& /*record*/) {}
void check(Utilisation& worst) {
  worst.minimum = std::min(worst.minimum, 1.0);
}
void check(model::Phase& phase) {
  if (phase.path.empty()) throw InputError{"a phase has no path"};
}
void check(model::Stop::Pause& pause) {
  if (pause.phases.size() > most_steps) throw InputError{"a pause has more than {} phases", most_steps};
}
void check(model::Timeline& timeline) {
  const auto fits = [&](const model::CpuPoint& point) { return point.groups.size() == timeline.cpu_groups.size(); };
  if (!std::ranges::all_of(timeline.cpu, fits)) throw InputError{"its CPU times do not match its groups"};
  WallTime known_from;
  for (const model::Gap& gap : timeline.gaps) {
    if (gap.from < known_from || gap.to < gap.from) throw InputError{"its gaps are not in order"};
    known_from = gap.to;
  }
}
void check(model::ProfileDocument& document) {
  if (document.schema == 0) throw InputError{"it is JSON, but not a profile of gcmeter's"};
}

/// Where one value of the JSON goes in the model. The values are stored as they stream by, because a tree of the whole
/// document would take many times the memory of its text.
class Slot {
 public:
  using Scalar = std::variant<bool, std::int64_t, double, std::string>;

  virtual ~Slot() = default;
  virtual void set(const Scalar& /*value*/) { wrong_type(); }
  virtual void open(bool /*is_list*/) { wrong_type(); }
  /// Of an open object or list. Null for a key that this release does not know.
  virtual std::unique_ptr<Slot> inner(const std::string& /*key*/) { return nullptr; }
  virtual void close() {}

  std::function<void()> set_null = [] { throw InputError{"it is missing"}; };

 protected:
  [[noreturn]] static void wrong_type() { throw InputError{"it has the wrong type"}; }

  template <class T>
  static const T& as(const Scalar& value) {
    if (!std::holds_alternative<T>(value)) wrong_type();
    return std::get<T>(value);
  }
};

template <class T>
std::unique_ptr<Slot> slot_for(T& value, model::Range range = model::Range::amount);

template <class T>
class ScalarSlot : public Slot {
 public:
  ScalarSlot(T& value, model::Range range) : value_{value}, range_{range} {}

  void set(const Scalar& given) override {
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
      value_ = as<T>(given);
    } else if constexpr (std::is_enum_v<T>) {
      value_ = model::value_for<T>(as<std::string>(given));
    } else if constexpr (std::is_same_v<T, double>) {
      value_ = std::clamp(real(given), 0.0, largest_real);
    } else if constexpr (std::is_same_v<T, int>) {
      value_ = static_cast<int>(whole(given, largest_int));
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
      value_ = whole(given, range_ == model::Range::any_count ? largest_time : largest_amount);
    } else if constexpr (std::is_same_v<T, model::Fact>) {
      std::visit(
          [this]<class Given>(const Given& fact) {
            value_ = std::conditional_t<std::is_same_v<Given, bool>, std::int64_t, Given>{fact};
          },
          given);
    } else if constexpr (std::is_same_v<T, std::chrono::system_clock::time_point>) {
      const auto ns = core::parse_date(as<std::string>(given));
      if (!ns) throw InputError{"it is not a date"};
      value_ = T{std::chrono::nanoseconds{*ns}};
    } else {
      value_ = T::from_ns(whole(given, largest_time));
    }
  }

 private:
  // Sums over many files cannot overflow below these.
  static constexpr double largest_real = 1e9;
  static constexpr double largest_int = 0x1p30;
  static constexpr double largest_amount = 0x1p49;
  static constexpr double largest_time = 0x1p62;

  static double real(const Scalar& given) {
    const auto* number = std::get_if<std::int64_t>(&given);
    return number ? static_cast<double>(*number) : as<double>(given);
  }
  std::int64_t whole(const Scalar& given, double largest) const {
    const double least = range_ == model::Range::difference ? -largest : 0;
    if (real(given) < least || real(given) > largest) throw InputError{"it is not a number in range"};
    const auto* number = std::get_if<std::int64_t>(&given);
    return number ? *number : static_cast<std::int64_t>(real(given));
  }

  T& value_;
  model::Range range_;
};

template <class T>
class ListSlot : public Slot {
 public:
  explicit ListSlot(T& list) : list_{list} {
    list_.clear();
    set_null = [] {};
  }

  void open(bool is_list) override {
    if (is_list == model::is_named<T>) wrong_type();
  }
  std::unique_ptr<Slot> inner([[maybe_unused]] const std::string& key) override {
    constexpr std::size_t longest = 100'000;
    if (list_.size() == longest) throw InputError{"it is not a list of up to {}", longest};
    auto& item = list_.emplace_back();
    if constexpr (model::is_named<T>) {
      item.first = key;
      return slot_for(item.second);
    } else {
      return slot_for(item);
    }
  }

 private:
  T& list_;
};

/// Only an optional, a list or a field that is written when set may be missing.
template <class T>
class RecordSlot : public Slot {
 public:
  explicit RecordSlot(T& record) : record_{record} {}

  void open(bool is_list) override {
    if (is_list) throw InputError{"an object is expected"};
  }
  std::unique_ptr<Slot> inner(const std::string& key) override {
    std::unique_ptr<Slot> slot;
    model::for_each_value(record_, [&](auto& value, const model::Field& field) {
      if (field.key != key) return;
      slot = slot_for(value, field.range);
      seen_.insert(field.key);
    });
    return slot;
  }
  void close() override {
    check(record_);
    model::for_each_value(record_, [&]<class Member>(Member& /*value*/, const model::Field& field) {
      const bool is_needed =
          !model::is_optional<Member> && !model::is_list<Member> && field.presence == model::Presence::always;
      if (is_needed && !seen_.contains(field.key)) throw InputError{"{}: it is missing", field.key};
    });
  }

 private:
  T& record_;
  std::set<std::string_view> seen_;
};

/// `make_unique` would instantiate a smart pointer for each of some eighty types, which doubles the time to compile.
template <class T>
std::unique_ptr<Slot> slot_for(T& value, [[maybe_unused]] model::Range range) {
  if constexpr (model::is_optional<T>) {
    std::unique_ptr<Slot> slot = slot_for(value.emplace(typename T::value_type{}), range);
    slot->set_null = [&value] { value.reset(); };
    return slot;
  } else if constexpr (model::is_list<T>) {
    return std::unique_ptr<Slot>{new ListSlot<T>{value}};
  } else if constexpr (model::Record<T>) {
    return std::unique_ptr<Slot>{new RecordSlot<T>{value}};
  } else {
    return std::unique_ptr<Slot>{new ScalarSlot<T>{value, range}};
  }
}

/// Hands each value that the parser meets to its slot.
class DocumentEvents : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit DocumentEvents(model::ProfileDocument& document) : root_{slot_for(document)} {}

  bool null() override {
    if (const auto slot = next_slot()) slot->set_null();
    return true;
  }
  bool boolean(bool value) override { return set(value); }
  bool number_integer(std::int64_t value) override { return set(value); }
  bool number_unsigned(std::uint64_t value) override {
    return value > INT64_MAX ? set(static_cast<double>(value)) : set(static_cast<std::int64_t>(value));
  }
  bool number_float(double value, const std::string& /*text*/) override { return set(value); }
  bool string(std::string& value) override { return set(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(false); }
  bool start_array(std::size_t /*size*/) override { return open(true); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& name) override {
    open_.back().key = std::move(name);
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view message = error.what();
    open_.clear();
    throw InputError{"it is a cut or damaged profile: {}", message.substr(message.find(']') + 2, 200)};
  }

  /// The keys that lead to the current value, each followed by a colon.
  std::string path() const {
    std::string keys;
    for (const Open& each : open_) keys += each.key.empty() ? "" : each.key.substr(0, 80) + ": ";
    return keys;
  }

 private:
  struct Open {
    std::unique_ptr<Slot> slot;  ///< Null inside a value that is passed over.
    std::string key;
  };

  std::unique_ptr<Slot> next_slot() {
    if (open_.empty()) return std::move(root_);
    return open_.back().slot ? open_.back().slot->inner(open_.back().key) : nullptr;
  }
  bool set(const Slot::Scalar& value) {
    if (const auto slot = next_slot()) slot->set(value);
    return true;
  }
  bool open(bool is_list) {
    if (open_.size() > deepest_json) throw InputError{"JSON nested more than {} deep is not a profile", deepest_json};
    std::unique_ptr<Slot> slot = next_slot();
    if (slot) slot->open(is_list);
    open_.push_back({std::move(slot), ""});
    return true;
  }
  bool close() {
    const std::unique_ptr<Slot> slot = std::move(open_.back().slot);
    open_.pop_back();
    if (slot) slot->close();
    return true;
  }

  std::unique_ptr<Slot> root_;
  std::vector<Open> open_;
};

class StreamBuffer : public std::streambuf {
 public:
  explicit StreamBuffer(input::Stream& stream) : stream_{stream} {}

 protected:
  int_type underflow() override {
    block_ = stream_.take();
    total_ += block_.size();
    if (total_ > size_limit) throw InputError{"it is larger than {} MiB, the limit for a profile", size_limit >> 20U};
    setg(block_.data(), block_.data(), block_.data() + block_.size());
    return block_.empty() ? traits_type::eof() : traits_type::to_int_type(block_.front());
  }

 private:
  input::Stream& stream_;
  std::string block_;
  std::size_t total_ = 0;
};

model::Profile read_one(std::istream& text) {
  model::ProfileDocument document;
  DocumentEvents events{document};
  try {
    nlohmann::json::sax_parse(text, &events, nlohmann::json::input_format_t::json, false);
  } catch (const InputError& error) {
    check_schema(document.schema);
    throw InputError{"{}{}", events.path(), error.what()};
  }
  check_schema(document.schema);
  model::Profile profile{.runs = std::move(document.runs),
                         .was_saved = true,
                         .parameters = document.parameters,
                         .saved_by = document.saved_by};
  if (document.exit_status)
    profile.command = {.cpu = document.command_cpu, .exit_status = *document.exit_status, .failure = document.failure};
  profile.total = std::move(static_cast<model::Run&>(document));
  return profile;
}

}  // namespace

std::vector<model::Profile> read(input::Stream& stream, std::string_view file) {
  StreamBuffer buffer{stream};
  std::istream text{&buffer};
  // Or else the stream would swallow what the buffer throws.
  text.exceptions(std::ios::badbit);
  std::vector<model::Profile> profiles;
  do {
    migrate(profiles.emplace_back(read_one(text)), file);
  } while (!(text >> std::ws).eof());
  return profiles;
}

}  // namespace gcmeter::sources::profile
