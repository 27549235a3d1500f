#pragma once

#include <string_view>

#include "meter/hsperf/counter_file.hpp"
#include "meter/recorder.hpp"

/// Which counters a host publishes.
namespace gcmeter::detail {

void publish_constants(CounterFile& file, const Recorder& recorder, const Options& options);
void publish_values(CounterFile& file, const Recorder& recorder, const CpuReading& cpu);

}  // namespace gcmeter::detail
