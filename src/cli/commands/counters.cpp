#include "app/watch/read_counters.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/text/report.hpp"

namespace gcmeter::cli {
namespace {

Result<void> print_counters(const CountersOptions& options) {
  const auto counters = app::read_counters(options.pid_or_file);
  if (!counters) return tl::unexpected{counters.error()};
  const std::string text = output::counters_text(*counters, options.glob);
  if (auto printed = print(text); !printed) return printed;
  if (const auto& damage = counters->damage) return failure("{}: {}", options.pid_or_file, *damage);
  if (text.empty()) return failure("no counter matches {}; a glob such as '*gc*' matches part of a name", options.glob);
  return {};
}

}  // namespace

int execute(const CountersOptions& options) {
  return status_of(print_counters(options));
}

}  // namespace gcmeter::cli
