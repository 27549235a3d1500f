#pragma once

#include <gcmeter/gcmeter.hpp>

/// Step 1: declare once what will be timed.
struct Timings {
  gcmeter::Phases phases;

  gcmeter::CollectorId collector = phases.add_collector("Mark-Sweep");

  gcmeter::PartId roots = phases.add_part("Thread Roots");
  // A worker goes back to tracing whenever it has stolen work.
  gcmeter::PartId trace = phases.add_part("Trace", {.cumulative = true});
  gcmeter::PartId blocks = phases.add_part("Blocks");

  gcmeter::PhaseId pause = phases.add({.name = "Pause Mark", .kind = gcmeter::Kind::pause});
  gcmeter::PhaseId scan_roots = phases.add({.name = "Scan Roots", .parent = pause, .parts = {roots}});
  gcmeter::PhaseId mark = phases.add({.name = "Mark", .parent = pause, .parts = {trace}});
  gcmeter::PhaseId sweep =
      phases.add({.name = "Concurrent Sweep", .kind = gcmeter::Kind::concurrent, .parts = {blocks}});
};
