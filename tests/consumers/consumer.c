/* Uses every function of the C API, and exits with the number of a line whose check fails. */
#include <errno.h>
#include <gcmeter/gcmeter.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) exit(__LINE__)

static void print(char* table) {
  CHECK(table != NULL);
  fputs(table, stdout);
  free(table);
}

static void* work_until_exit(void* meter) {
  CHECK(gcmeter_join(meter, GCMETER_GC_PARALLEL_WORKERS, NULL));
  return NULL;
}

static void check_cpu(gcmeter_meter* meter) {
  pthread_t thread;
  pthread_create(&thread, NULL, work_until_exit, meter);
  pthread_join(thread, NULL);

  const gcmeter_id io = gcmeter_add_group(meter, "io", false);
  gcmeter_membership membership;
  gcmeter_operation operation;
  CHECK(gcmeter_enroll(meter, io, pthread_self(), &membership));
  gcmeter_operation_begin(meter, &operation);
  gcmeter_operation_end(&operation);
  gcmeter_update(meter, GCMETER_ALL_GROUPS);
  gcmeter_leave(&membership);

  gcmeter_cpu cpu = {.size = sizeof cpu};
  CHECK(gcmeter_cpu_usage(meter, &cpu) && cpu.complete && cpu.vm_thread == GCMETER_UNKNOWN);
  CHECK(cpu.gc_threads > 0 && cpu.gc_operations > 0 && cpu.gc_total == cpu.gc_threads + cpu.gc_operations);
  CHECK(gcmeter_group_cpu(meter, io) >= cpu.gc_operations);

  /* A program built with a newer header has a longer struct. */
  struct {
    gcmeter_cpu known;
    int64_t added;
  } newer = {.known = {.size = sizeof newer}, .added = 7};
  CHECK(gcmeter_cpu_usage(meter, &newer.known) && newer.known.size == sizeof cpu && newer.added == 7);
  cpu.size = sizeof(void*);
  CHECK(!gcmeter_cpu_usage(meter, &cpu));
  print(gcmeter_cpu_table(meter));
}

static void run_cycle(gcmeter_meter* meter, gcmeter_id pause, gcmeter_id stacks) {
  gcmeter_cycle cycle;
  gcmeter_phase phase;
  gcmeter_worker worker;
  gcmeter_stall stall;
  gcmeter_stall_begin(meter, &stall);
  gcmeter_cycle_begin(meter, 0, "Allocation Failure", &cycle);
  gcmeter_phase_begin(&cycle, pause, &phase);
  gcmeter_world_stopped(&phase);
  gcmeter_worker_begin(&cycle, pause, stacks, 0, &worker);
  gcmeter_worker_end(&worker, 42);
  gcmeter_worker_begin(&cycle, pause, GCMETER_TERMINATION_PART, 0, &worker);
  gcmeter_worker_end(&worker, 0);
  gcmeter_world_resuming(&phase);
  gcmeter_phase_end(&phase);
  CHECK(gcmeter_cycle_id(&cycle) == (meter == NULL ? GCMETER_UNKNOWN : 0));
  gcmeter_cycle_heap(&cycle, 2, 1);
  gcmeter_cycle_end_and_keep(&cycle);
  if (meter != NULL) print(gcmeter_cycle_table(&cycle));
  gcmeter_cycle_end(&cycle);
  gcmeter_stall_end(&stall);
  gcmeter_phase_begin_outside_cycle(meter, pause, &phase);
  gcmeter_phase_end(&phase);
}

static void check_cycle_results(const gcmeter_cycle* cycle) {
  gcmeter_results* results = gcmeter_cycle_report(cycle);
  gcmeter_cycle_figures figures = {.size = sizeof figures};
  gcmeter_phase_figures phase = {.size = sizeof phase};
  gcmeter_part_figures part = {.size = sizeof part};
  int64_t time = 0;
  int64_t items = 0;
  CHECK(gcmeter_results_cycle(results, &figures) && figures.duration == 9000 && strcmp(figures.cause, "Late") == 0);
  CHECK(gcmeter_results_phase(results, 0, &phase) && phase.net.total == 5000 && phase.gross == 7000);
  CHECK(gcmeter_results_part(results, 0, 0, &part) && part.items == 3 && strcmp(part.name, "Thread Roots") == 0);
  CHECK(gcmeter_results_worker(results, 0, 0, 1, &time, &items) && time > 3900 && time < 4100 && items == 3);
  CHECK(gcmeter_results_worker(results, 0, 0, 0, &time, &items) && time == GCMETER_UNKNOWN);
  CHECK(!gcmeter_results_phase(results, 1, &phase));
  gcmeter_results_destroy(results);
}

static void check_given_times(gcmeter_phases* phases, gcmeter_id pause, gcmeter_id stacks) {
  const gcmeter_collector_options declared = {.size = sizeof declared, .name = "Old", .earlier_objects = 10};
  const gcmeter_id old = gcmeter_add_collector_with(phases, &declared);
  gcmeter_meter* meter = gcmeter_create(phases, NULL);
  gcmeter_cycle cycle;
  gcmeter_cycle_begin(meter, old, NULL, &cycle);
  gcmeter_cycle_discard(&cycle);

  gcmeter_cycle_begin_at(meter, old, "Late", 1000, &cycle);
  gcmeter_worker_add(&cycle, pause, stacks, 1, 3000, 7000, 3);
  gcmeter_phase_add(&cycle, pause, (gcmeter_phase_times){2000, 3000, 8000, 9000});
  gcmeter_cycle_heap(&cycle, 9, 4);
  gcmeter_cycle_pool(&cycle, GCMETER_OLD, 9, 4, GCMETER_UNKNOWN);
  gcmeter_cycle_memory(&cycle, 16, GCMETER_UNKNOWN, 5);
  gcmeter_cycle_ended_at(&cycle, 10000);
  gcmeter_cycle_end_and_keep(&cycle);
  check_cycle_results(&cycle);
  gcmeter_cycle_end(&cycle);
  gcmeter_phase_add_outside_cycle(meter, pause, (gcmeter_phase_times){.began = 11000, .ended = 12000});
  gcmeter_stall_add(meter, 11000, 13000);

  gcmeter_summary summary = {.size = sizeof summary};
  CHECK(gcmeter_pause_summary(meter, &summary) && summary.total == 6000);
  CHECK(gcmeter_stall_summary(meter, &summary) && summary.total == 2000);
  gcmeter_results* results = gcmeter_statistics(meter);
  gcmeter_destroy(meter);
  gcmeter_collector_figures collector = {.size = sizeof collector};
  int64_t window = 0;
  double minimum = 0;
  CHECK(gcmeter_results_collector(results, 1, &collector) && collector.cycles.count == 1);
  CHECK(collector.objects_collected == 15);
  CHECK(gcmeter_results_utilisation(results, 0, &window, &minimum) && window == 2000000 && minimum > 0.99);
  gcmeter_results_destroy(results);
}

int main(void) {
  CHECK(strcmp(gcmeter_version(), GCMETER_VERSION_STRING) == 0);
  gcmeter_phases* phases = gcmeter_phases_create();
  const gcmeter_id stacks = gcmeter_add_part(phases, "Thread Roots", false);
  const gcmeter_phase_options declared = {
      .size = sizeof declared, .name = "Pause Mark", .kind = GCMETER_PAUSE, .parts = &stacks, .part_count = 1};
  const gcmeter_id pause = gcmeter_add_phase(phases, GCMETER_TOP_LEVEL, &declared);
  CHECK(gcmeter_add_phase(phases, GCMETER_TOP_LEVEL, &declared) == GCMETER_NO_ID && errno == EINVAL);
  CHECK(gcmeter_add_collector(phases, "Young") == 0);
  gcmeter_options options = GCMETER_OPTIONS_INIT;
  options.jfr_path = "/no/such/folder/gc.jfr";
  gcmeter_meter* meter = gcmeter_create(phases, &options);
  check_given_times(phases, pause, stacks);
  gcmeter_phases_destroy(phases);

  check_cpu(meter);
  run_cycle(NULL, pause, stacks);
  run_cycle(meter, pause, stacks);
  gcmeter_summary summary = {.size = sizeof summary};
  CHECK(gcmeter_pause_summary(meter, &summary) && summary.count == 2);
  CHECK(gcmeter_phase_summary(meter, pause, &summary) && summary.count == 2);
  CHECK(gcmeter_stall_summary(meter, &summary) && summary.count == 1);

  CHECK(!gcmeter_enroll_tid(meter, GCMETER_VM, -1, NULL));
  gcmeter_set_enabled(meter, false);
  gcmeter_problems problems = {.size = sizeof problems};
  CHECK(gcmeter_get_problems(meter, &problems) && problems.misuses == 0 && problems.unreadable_clocks == 1);
  CHECK(gcmeter_flush(meter) == ENOENT && gcmeter_shutdown(meter) == ENOENT);
  print(gcmeter_statistics_table(meter));
  gcmeter_destroy(meter);
  return 0;
}
