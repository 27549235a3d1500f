#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "model/query.hpp"

namespace gcmeter::output {

/// Streams Trace Event JSON, in which each run is a process.
class TraceWriter : public model::Tracer {
 public:
  explicit TraceWriter(std::function<void(std::string_view)> write);

  std::unique_ptr<model::RunTracer> begin_run() override;
  /// Adds what was sampled live, and ends the document.
  void finish(const model::Profile& profile);

  // For the runs.
  void event(int process, std::string_view fields);
  void name_process(int process, const model::Run& run);
  int new_track() { return ++last_track_; }

 private:
  void add_cpu(const model::Run& run, model::TracePlace place);

  std::function<void(std::string_view)> write_;
  std::string pending_;
  bool has_events_ = false;
  int last_process_ = 0;
  int last_track_ = 100'000;
  std::map<int, std::string> names_;  ///< Of processes.
};

}  // namespace gcmeter::output
