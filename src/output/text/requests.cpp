#include <fmt/format.h>

#include "core/text.hpp"
#include "output/text/sections.hpp"
#include "output/text/words.hpp"

namespace gcmeter::output {
namespace {

std::string latency_row(std::string_view label, const model::Latency& latency) {
  const auto time = [](WallTime each) { return core::duration_text(each.ns()); };
  return fmt::format("  {:<24} {:>9} {:>9} {:>9} {:>9}\n", label, time(latency.p50), time(latency.p99),
                     time(latency.p999), time(latency.max));
}

}  // namespace

std::string requests_text(const model::Run& run) {
  if (!run.requests) return "";
  const model::Requests& requests = *run.requests;
  std::string text = wrap("", requests.text) + '\n';
  text +=
      fmt::format("{:<26} {:>9} {:>9} {:>9} {:>9}\n", counted(requests.count, "request"), "p50", "p99", "p99.9", "Max");
  text += latency_row("As measured", requests.latency);
  if (requests.without_stops) text += latency_row("Without stops, estimated", *requests.without_stops);
  for (const std::string& note : requests.notes) text += wrap("  ", note);
  return text + '\n';
}

}  // namespace gcmeter::output
