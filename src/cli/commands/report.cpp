#include "output/text/report.hpp"

#include "app/files/report_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"

namespace gcmeter::cli {
namespace {

Result<void> report(const ReportOptions& options) {
  auto outputs = Outputs::claim(options.outputs, options.files);
  if (!outputs) return tl::unexpected{outputs.error()};
  const auto profile = app::report_files(options.files, (*outputs)->query(options.query));
  if (!profile) return tl::unexpected{profile.error()};
  if (auto written = (*outputs)->write(*profile); !written || options.outputs.use_standard_output()) return written;
  return print(output::profile_text(*profile, options.outputs.all));
}

}  // namespace

int execute(const ReportOptions& options) {
  return status_of(report(options));
}

}  // namespace gcmeter::cli
