#pragma once

#include <map>
#include <string>

#include "sources/polled/file_events.hpp"

namespace gcmeter::sources::polled {

/// Makes the bytes of one of the recorder's files.
class FileEncoder {
 public:
  static const std::string& metadata();

  void add(const Jvm& jvm, std::string& bytes) { put(jvm, bytes); }
  void add(const model::polled::Event& event, std::string& bytes);

 private:
  template <class Event>
  void put(const Event& event, std::string& bytes);
  std::int64_t number_of(const std::string& word, std::int64_t now, std::string& bytes);

  std::map<std::string, std::int64_t> words_{{"", 0}};
};

}  // namespace gcmeter::sources::polled
