#include "app/files/report_files.hpp"

#include "app/files/report_inputs.hpp"
#include "model/sums.hpp"

namespace gcmeter::app {

Result<model::Profile> report_files(std::span<const std::string> paths, const model::Query& query) {
  try {
    std::vector<model::Warning> warnings;
    model::Profile profile = combine(read_inputs(sources::input::find_inputs(files_at(paths), warnings), query));
    append_new(profile.total.warnings, warnings);
    return profile;
  } catch (const InputError& error) {
    return tl::unexpected<std::string>{error.what()};
  }
}

}  // namespace gcmeter::app
