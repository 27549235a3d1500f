#include "app/files/diff_files.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "output/compare/difference.hpp"

namespace gcmeter::cli {

int execute(const DiffOptions& options) {
  std::vector<std::string> inputs = options.before;
  inputs.insert(inputs.end(), options.after.begin(), options.after.end());
  auto outputs = SheetOutputs::claim(options.files, inputs);
  if (!outputs) return status_of(tl::unexpected{outputs.error()});
  const auto warm_up = options.warm_up ? std::optional{WallTime{*options.warm_up}} : std::nullopt;
  app::DiffSide before{options.before, options.query};
  app::DiffSide after{options.after, before.query};
  if (options.split) before.query.window.to = after.query.window.from = options.split;
  return status_of(app::diff_files(before, after, warm_up).and_then([&](const model::Difference& difference) {
    return outputs->write(documents_of(output::difference_sheet(difference), output::difference_json(difference)));
  }));
}

}  // namespace gcmeter::cli
