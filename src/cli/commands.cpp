#include "cli/commands.hpp"

#include <unistd.h>

#include <tuple>

#include "app/files/output_file.hpp"
#include "app/launch/launch.hpp"
#include "core/text.hpp"

namespace gcmeter::cli {
namespace {

int execute(Finished finished) {
  return finished.status;
}

}  // namespace

int main(int argc, const char* const* argv) {
  app::reserve_standard_streams();
  int failed = unusable;
  try {
    const Invocation invocation = parse_arguments(argc, argv);
    if (std::holds_alternative<RunOptions>(invocation)) failed = app::own_failure;
    return std::visit([](const auto& options) { return execute(options); }, invocation);
  } catch (const std::exception& error) {
    complain(error.what());
    return failed;
  }
}

void complain(std::string_view message) {
  std::ignore = app::write_text(STDERR_FILENO, "gcmeter: " + core::printable(message) + '\n');
}

}  // namespace gcmeter::cli
