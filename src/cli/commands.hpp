#pragma once

#include <string_view>

#include "app/or_throw.hpp"
#include "cli/options.hpp"

namespace gcmeter::cli {

/// The whole program. Like each `execute`, it returns the exit status. What a command throws, it prints as a complaint.
int main(int argc, const char* const* argv);

int execute(const RunOptions& options);
int execute(const StatOptions& options);
int execute(const MemoryOptions& options);
int execute(const ReportOptions& options);
int execute(const ExplainOptions& options);
int execute(const CountersOptions& options);
int execute(const TopOptions& options);
int execute(const ServeOptions& options);
int execute(const RecordOptions& options);
int execute(const CompareOptions& options);
int execute(const TuneOptions& options);
int execute(const SizeOptions& options);
int execute(const DiffOptions& options);
int execute(const CheckOptions& options);

/// One line on standard error.
void complain(std::string_view message);

}  // namespace gcmeter::cli
