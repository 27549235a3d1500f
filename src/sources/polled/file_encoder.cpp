#include "sources/polled/file_encoder.hpp"

#include <boost/mp11/algorithm.hpp>

#include "jfr_writer/description.hpp"
#include "jfr_writer/encoder.hpp"

namespace gcmeter::sources::polled {
namespace {

constexpr std::uint64_t first_type_id = 20;
template <class Event>
constexpr std::uint64_t id_of_type = first_type_id + boost::mp11::mp_find<EventTypes, Event>::value;

std::string describe_types() {
  using jfr_writer::Holds;
  std::vector<jfr_writer::Element> types;
  boost::mp11::mp_for_each<EventTypes>([&types]<class Event>(const Event&) {
    std::vector<jfr_writer::Element> fields;
    const auto describe = [&fields](auto /*member*/, const char* name, As as) {
      constexpr std::array holds{Holds::number, Holds::time, Holds::flag, Holds::number, Holds::text};
      fields.push_back(jfr_writer::field(name, holds.at(static_cast<std::size_t>(as)), name));
    };
    Event::fields(describe);
    const std::string name{Event::type};
    types.push_back(
        jfr_writer::event_type(id_of_type<Event>, name, name.substr(name.find('.') + 1), std::move(fields)));
  });
  return jfr_writer::metadata_event(types);
}

}  // namespace

const std::string& FileEncoder::metadata() {
  static const std::string bytes = describe_types();
  return bytes;
}

template <class Event>
void FileEncoder::put(const Event& event, std::string& bytes) {
  std::string own;
  jfr_writer::put(own, id_of_type<Event>);
  jfr_writer::put(own, std::max<std::int64_t>(event.start, 0));
  const auto encode = [&]<class Value>(Value Event::* member, const char* /*name*/, As as) {
    if constexpr (!std::is_same_v<Value, std::string>) {
      jfr_writer::put(own, std::max<std::int64_t>(event.*member, 0));
    } else if (as == As::word) {
      jfr_writer::put(own, number_of(event.*member, event.start, bytes));
    } else {
      jfr_writer::put(own, std::string_view{event.*member});
    }
  };
  Event::fields(encode);
  jfr_writer::finish_event(own, 0);
  bytes += own;
}

template void FileEncoder::put(const Jvm&, std::string&);

std::int64_t FileEncoder::number_of(const std::string& word, std::int64_t now, std::string& bytes) {
  const auto [entry, is_new] = words_.try_emplace(word, words_.size());
  if (is_new) put(Word{now, entry->second, word}, bytes);
  return entry->second;
}

void FileEncoder::add(const model::polled::Event& event, std::string& bytes) {
  std::visit([&](const auto& each) { this->put(each, bytes); }, event);
}

}  // namespace gcmeter::sources::polled
