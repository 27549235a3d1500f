#include "app/files/report_files.hpp"

#include "analysis/diagnose/conclude.hpp"
#include "app/files/recorded_files.hpp"
#include "app/files/report_inputs.hpp"
#include "model/sums.hpp"

namespace gcmeter::app {

Result<model::Profile> report_files(std::span<const std::string> paths, model::Query query) {
  try {
    std::vector<model::Warning> warnings;
    std::vector<sources::input::Input> inputs = sources::input::find_inputs(files_at(paths), warnings);
    const bool focus_was_recorded = choose_recorded_files(inputs, query, warnings);
    model::Profile profile = combine(read_inputs(inputs, query), query.goals);
    if (focus_was_recorded) profile.recorded_focus = query.focus;
    append_new(profile.total.warnings, warnings);
    analysis::conclude(profile);
    return profile;
  } catch (const InputError& error) {
    return tl::unexpected<std::string>{error.what()};
  }
}

}  // namespace gcmeter::app
