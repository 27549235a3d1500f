#include "meter/control.hpp"

#include <unistd.h>

#include <cstdlib>
#include <string_view>

namespace gcmeter::detail {

void Control::misuse(const char* what) {
  last_misuse = what;
  ++misuses;
  if (!abort_on_misuse_) return;
  // Not through stdio, whose lock a suspended thread may hold.
  for (const std::string_view text : {"gcmeter: misuse: ", what, "\n"}) {
    if (::write(STDERR_FILENO, text.data(), text.size()) < 0) break;
  }
  std::abort();
}

}  // namespace gcmeter::detail
