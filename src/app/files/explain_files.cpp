#include "app/files/explain_files.hpp"

#include "analysis/moment/answer.hpp"
#include "app/files/report_files.hpp"

namespace gcmeter::app {

Result<Explanation> explain_files(std::span<const std::string> paths, const model::Query& query) {
  return report_files(paths, query).map([&query](model::Profile profile) {
    model::Answer answer = analysis::answer_for(profile, query.focus);
    return Explanation{std::move(profile), std::move(answer)};
  });
}

}  // namespace gcmeter::app
