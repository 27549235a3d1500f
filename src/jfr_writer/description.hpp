#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

/// Describes types of event, for the metadata at the start of a chunk.
namespace gcmeter::jfr_writer {

struct Element {
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes{};
  std::vector<Element> children{};
};

enum class Holds : std::uint8_t { flag, small_number, id, number, bytes, time, text, times_in_us };

Element field(const std::string& name, Holds holds, const std::string& title);

/// Its id is 20 or more. Its fields follow its start time.
Element event_type(std::uint64_t id, const std::string& name, const std::string& title, std::vector<Element> fields);

/// The event that describes all the others.
std::string metadata_event(const std::vector<Element>& event_types);

}  // namespace gcmeter::jfr_writer
