#pragma once

#include <string>

#include "model/difference.hpp"
#include "model/sizing.hpp"
#include "model/tuning.hpp"

namespace gcmeter::output {

/// The result of compare, check, tune, diff or size in each of its forms. docs/reference describes the JSON.
struct Documents {
  std::string text;
  std::string json;
  std::string markdown;
  std::string html;
};

/// Without `with_arguments`, only the text has command lines and last output, which may hold secrets.
Documents documents_of(const model::Comparison& comparison, bool with_arguments);
Documents documents_of(const model::GateResult& result);
Documents documents_of(const model::Tuning& tuning);
Documents documents_of(const model::Difference& difference);
Documents documents_of(const model::Sizing& sizing);

/// The part of a comparison's text that says which configurations failed, with the last output of each.
std::string failures_text(const model::Comparison& comparison);

/// "G1, 256 MiB", or "as given".
std::string name_of(const model::Candidate& candidate);

}  // namespace gcmeter::output
