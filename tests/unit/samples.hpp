#pragma once

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace gcmeter::tests {

/// The bytes of a file under tests/data. Tests run in the folder `tests`.
inline std::string sample(const std::string& name) {
  const std::ifstream file{"data/" + name, std::ios::binary};
  if (!file) throw std::runtime_error{"no sample data/" + name + "; run the tests with ctest"};
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

}  // namespace gcmeter::tests
