#include "sources/proc/ports.hpp"

#include "core/parse.hpp"
#include "sources/file.hpp"

namespace gcmeter::sources::proc {

std::set<int> listening_ports() {
  // Listeners come first, before what may be a million connections.
  constexpr std::size_t enough = std::size_t{256} << 10U;
  std::set<int> ports;
  for (const char* path : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    const std::string table = File::open(path).read_rest(enough).value_or("");
    std::string_view rest = table;
    // "   0: 0100007F:1F90 00000000:0000 0A ..."
    for (auto line = core::take_word(rest, "\n"); !line.empty(); line = core::take_word(rest, "\n")) {
      core::take_word(line);
      const std::string_view local = core::take_word(line);
      core::take_word(line);
      const auto port = core::to_integer<int>(local.substr(local.find(':') + 1), 16);
      if (port && core::take_word(line) == "0A") ports.insert(*port);
    }
  }
  return ports;
}

}  // namespace gcmeter::sources::proc
