#include "sources/profile/reader.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <istream>

#include "model/document.hpp"
#include "sources/profile/migrate.hpp"
#include "sources/profile/slots.hpp"

namespace gcmeter::sources::profile {
namespace {

constexpr std::size_t deepest_json = 16;
constexpr std::size_t most_steps = 1000;

void check_schema(int schema) {
  if (schema > model::schema_version)
    throw InputError{"it is a profile of schema {}, which needs a newer gcmeter", schema};
}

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
}
void check(model::ProfileDocument& document) {
  if (document.schema == 0) throw InputError{"it is JSON, but not a profile of gcmeter's"};
}

/// Hands each value that the parser meets to its slot.
class DocumentEvents : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit DocumentEvents(model::ProfileDocument& document) : root_{slot_for(document, "")} {}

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

template <class T>
void check_record(T& record) {
  check(record);
}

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
