/* The C API of libgcmeter. Each function is the member of the same name in gcmeter.hpp, which has its contract.
 *
 * The ABI is stable. A struct that starts with `size` must have it set to its sizeof, and later releases only append
 * fields. Scopes live in the caller's memory, and are not to be copied, though a worker's may be moved with memcpy.
 * A scope that is all zero, or has ended, does nothing. So does every call on a null meter. */
#ifndef GCMETER_GCMETER_H
#define GCMETER_GCMETER_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C. */
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "gcmeter/version.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gcmeter_phases gcmeter_phases;
typedef struct gcmeter_meter gcmeter_meter;
typedef struct gcmeter_results gcmeter_results;

/* The static library hides these too, so that two copies in one process never meet. */
#ifdef GCMETER_BUILDING_STATIC
#pragma GCC visibility push(hidden)
#else
#pragma GCC visibility push(default)
#endif

const char* gcmeter_version(void);

/* A collector, phase, part or group. A declaration that is refused gives GCMETER_NO_ID, and sets errno. */
typedef int32_t gcmeter_id;
#define GCMETER_NO_ID (-1)
#define GCMETER_TOP_LEVEL (-2)
#define GCMETER_ALL_GROUPS (-3)
/* A time, size or count that is unknown. Times are nanoseconds, and moments are on CLOCK_MONOTONIC. */
#define GCMETER_UNKNOWN (-1)

enum {
  GCMETER_GC_PARALLEL_WORKERS,
  GCMETER_GC_CONC_MARK,
  GCMETER_GC_CONC_REFINE,
  GCMETER_GC_SERVICE,
  GCMETER_CONC_DEDUP,
  GCMETER_VM
};
enum { GCMETER_TERMINATION_PART };
enum { GCMETER_KIND_OF_PARENT, GCMETER_PAUSE, GCMETER_CONCURRENT };
enum { GCMETER_EDEN, GCMETER_SURVIVOR, GCMETER_OLD, GCMETER_HUMONGOUS, GCMETER_METASPACE };

/* Declarations */

typedef struct gcmeter_phase_options {
  size_t size;
  const char* name;
  int32_t kind;
  bool aggregates;
  const gcmeter_id* parts;
  size_t part_count;
} gcmeter_phase_options;

typedef struct gcmeter_collector_options {
  size_t size;
  const char* name;
  bool whole_heap;
  uint64_t earlier_cycles, earlier_objects;
} gcmeter_collector_options;

gcmeter_phases* gcmeter_phases_create(void);
void gcmeter_phases_destroy(gcmeter_phases* phases);
gcmeter_id gcmeter_add_collector(gcmeter_phases* phases, const char* name);
gcmeter_id gcmeter_add_collector_with(gcmeter_phases* phases, const gcmeter_collector_options* options);
/* `parent` may be GCMETER_TOP_LEVEL. */
gcmeter_id gcmeter_add_phase(gcmeter_phases* phases, gcmeter_id parent, const gcmeter_phase_options* options);
gcmeter_id gcmeter_add_part(gcmeter_phases* phases, const char* name, bool cumulative);

/* The meter */

/* A field that is zero has its default. */
typedef struct gcmeter_options {
  size_t size;
  uint32_t max_workers;
  uint32_t max_threads;
  uint32_t max_open_cycles;
  bool hsperfdata;
  bool no_cycle_counter;
  bool abort_on_misuse;
  const char* runtime;
  const char* jfr_path;
  uint64_t jfr_max_bytes;
  const char* runtime_version;
  const char* program;
  uint64_t max_heap_bytes;
  uint64_t jfr_rotate_after_seconds;
} gcmeter_options;

#ifdef NDEBUG
#define GCMETER_OPTIONS_INIT {sizeof(gcmeter_options), 0, 0, 0, false, false, false, NULL, NULL, 0, NULL, NULL, 0, 0}
#else
#define GCMETER_OPTIONS_INIT {sizeof(gcmeter_options), 0, 0, 0, false, false, true, NULL, NULL, 0, NULL, NULL, 0, 0}
#endif

/* Either argument may be null, which is like all zeros. On failure it returns null, and sets errno. */
gcmeter_meter* gcmeter_create(const gcmeter_phases* phases, const gcmeter_options* options);
void gcmeter_destroy(gcmeter_meter* meter);
void gcmeter_set_enabled(gcmeter_meter* meter, bool enabled);
/* These two return 0, or a value of errno. */
int gcmeter_flush(gcmeter_meter* meter);
int gcmeter_shutdown(gcmeter_meter* meter);

/* CPU accounting */

typedef struct gcmeter_membership {
  uint64_t opaque[6];
} gcmeter_membership;
typedef struct gcmeter_operation {
  uint64_t opaque[8];
} gcmeter_operation;

gcmeter_id gcmeter_add_group(gcmeter_meter* meter, const char* name, bool gc);
/* `membership` may be null for a thread that stays until it exits. These return whether the thread is now in. */
bool gcmeter_join(gcmeter_meter* meter, gcmeter_id group, gcmeter_membership* membership);
bool gcmeter_enroll(gcmeter_meter* meter, gcmeter_id group, pthread_t thread, gcmeter_membership* membership);
bool gcmeter_enroll_tid(gcmeter_meter* meter, gcmeter_id group, pid_t tid, gcmeter_membership* membership);
void gcmeter_leave(gcmeter_membership* membership);
void gcmeter_operation_begin(gcmeter_meter* meter, gcmeter_operation* operation);
void gcmeter_operation_end(gcmeter_operation* operation);
/* `group` may be GCMETER_ALL_GROUPS. */
void gcmeter_update(gcmeter_meter* meter, gcmeter_id group);

/* Timings */

typedef struct gcmeter_cycle {
  uint64_t opaque[8];
} gcmeter_cycle;
typedef struct gcmeter_phase {
  uint64_t opaque[12];
} gcmeter_phase;
typedef struct gcmeter_worker {
  uint64_t opaque[8];
} gcmeter_worker;
typedef struct gcmeter_stall {
  uint64_t opaque[6];
} gcmeter_stall;

/* `collector` is 0 if none was declared, and `cause` may be null. */
void gcmeter_cycle_begin(gcmeter_meter* meter, gcmeter_id collector, const char* cause, gcmeter_cycle* cycle);
void gcmeter_cycle_heap(gcmeter_cycle* cycle, uint64_t before, uint64_t after);
/* Any of the three may be GCMETER_UNKNOWN, and so may a pool's capacity. */
void gcmeter_cycle_memory(gcmeter_cycle* cycle, int64_t capacity, int64_t allocated, int64_t objects_collected);
void gcmeter_cycle_pool(gcmeter_cycle* cycle, int32_t pool, uint64_t before, uint64_t after, int64_t capacity);
void gcmeter_cycle_discard(gcmeter_cycle* cycle);
/* GCMETER_UNKNOWN if it is not measured. */
int64_t gcmeter_cycle_id(const gcmeter_cycle* cycle);
void gcmeter_cycle_end(gcmeter_cycle* cycle);
/* gcmeter_cycle_end must follow. */
void gcmeter_cycle_end_and_keep(gcmeter_cycle* cycle);

void gcmeter_phase_begin(const gcmeter_cycle* cycle, gcmeter_id phase, gcmeter_phase* scope);
void gcmeter_phase_begin_outside_cycle(gcmeter_meter* meter, gcmeter_id phase, gcmeter_phase* scope);
void gcmeter_world_stopped(gcmeter_phase* scope);
void gcmeter_world_resuming(gcmeter_phase* scope);
void gcmeter_phase_end(gcmeter_phase* scope);

/* With GCMETER_TERMINATION_PART, it is one termination attempt. */
void gcmeter_worker_begin(const gcmeter_cycle* cycle, gcmeter_id phase, gcmeter_id part, uint32_t worker,
                          gcmeter_worker* scope);
void gcmeter_worker_end(gcmeter_worker* scope, uint64_t items);

void gcmeter_stall_begin(gcmeter_meter* meter, gcmeter_stall* scope);
void gcmeter_stall_end(gcmeter_stall* scope);

/* Times that the host already has. The middle two of a phase are both 0 where the host does not know them. */

typedef struct gcmeter_phase_times {
  int64_t began, world_stopped, world_resuming, ended;
} gcmeter_phase_times;

void gcmeter_cycle_begin_at(gcmeter_meter* meter, gcmeter_id collector, const char* cause, int64_t began,
                            gcmeter_cycle* cycle);
/* gcmeter_cycle_end must follow. */
void gcmeter_cycle_ended_at(gcmeter_cycle* cycle, int64_t ended);
void gcmeter_phase_add(const gcmeter_cycle* cycle, gcmeter_id phase, gcmeter_phase_times times);
void gcmeter_phase_add_outside_cycle(gcmeter_meter* meter, gcmeter_id phase, gcmeter_phase_times times);
void gcmeter_worker_add(const gcmeter_cycle* cycle, gcmeter_id phase, gcmeter_id part, uint32_t worker, int64_t began,
                        int64_t ended, uint64_t items);
void gcmeter_stall_add(gcmeter_meter* meter, int64_t began, int64_t ended);

/* Results. A function that fills a struct returns false if it has nothing to give. */

typedef struct gcmeter_cpu {
  size_t size;
  bool complete;
  int64_t process, vm_thread, gc_threads, gc_operations, string_dedup, gc_total;
} gcmeter_cpu;

typedef struct gcmeter_summary {
  size_t size;
  int64_t count, total, mean, min, p50, p90, p99, p999, max;
} gcmeter_summary;

typedef struct gcmeter_problems {
  size_t size;
  int64_t misuses, unreadable_clocks, over_limit, dropped_events;
  const char* last_misuse;
  int hsperfdata_errno, jfr_errno;
} gcmeter_problems;

/* These three are safe while the world is stopped. The rest allocate. */
bool gcmeter_cpu_usage(gcmeter_meter* meter, gcmeter_cpu* usage);
int64_t gcmeter_group_cpu(gcmeter_meter* meter, gcmeter_id group);
bool gcmeter_get_problems(const gcmeter_meter* meter, gcmeter_problems* problems);

bool gcmeter_pause_summary(const gcmeter_meter* meter, gcmeter_summary* summary);
bool gcmeter_stall_summary(const gcmeter_meter* meter, gcmeter_summary* summary);
bool gcmeter_phase_summary(const gcmeter_meter* meter, gcmeter_id phase, gcmeter_summary* summary);

/* A gcmeter_results has all the figures of a meter or of one cycle, as they were at one moment. Its lists are read by
 * index, from 0 until the function returns false. Its texts last as long as it does. */

/* With a count of 0, the rest is GCMETER_UNKNOWN. */
typedef struct gcmeter_times {
  int64_t count, total, mean, min, p50, p90, p99, p999, max;
} gcmeter_times;

typedef struct gcmeter_collector_figures {
  size_t size;
  const char* name;
  gcmeter_times cycles;
  int64_t objects_collected;
} gcmeter_collector_figures;

typedef struct gcmeter_cycle_figures {
  size_t size;
  const char* collector;
  const char* cause;
  int64_t id, duration, heap_before, heap_after;
} gcmeter_cycle_figures;

typedef struct gcmeter_phase_figures {
  size_t size;
  const char* name;
  gcmeter_id id;
  int32_t kind;
  size_t depth;
  gcmeter_times net;
  int64_t gross, other, workers;
  double parallelism;
} gcmeter_phase_figures;

typedef struct gcmeter_part_figures {
  size_t size;
  const char* name;
  gcmeter_times sum;
  int64_t min, mean, max, items;
} gcmeter_part_figures;

/* These two return null if they have nothing to give. A cycle has results after gcmeter_cycle_end_and_keep. */
gcmeter_results* gcmeter_statistics(const gcmeter_meter* meter);
gcmeter_results* gcmeter_cycle_report(const gcmeter_cycle* cycle);
void gcmeter_results_destroy(gcmeter_results* results);

bool gcmeter_results_phase(const gcmeter_results* results, size_t phase, gcmeter_phase_figures* figures);
bool gcmeter_results_part(const gcmeter_results* results, size_t phase, size_t part, gcmeter_part_figures* figures);
/* Only a meter's results have these two. */
bool gcmeter_results_collector(const gcmeter_results* results, size_t collector, gcmeter_collector_figures* figures);
bool gcmeter_results_utilisation(const gcmeter_results* results, size_t index, int64_t* window, double* minimum);
/* Only a cycle's have these two. A worker that took no part has GCMETER_UNKNOWN for both figures. */
bool gcmeter_results_cycle(const gcmeter_results* results, gcmeter_cycle_figures* figures);
bool gcmeter_results_worker(const gcmeter_results* results, size_t phase, size_t part, size_t worker, int64_t* time,
                            int64_t* items);

/* Each returns text for the caller to `free`, or null. */
char* gcmeter_cpu_table(gcmeter_meter* meter);
char* gcmeter_statistics_table(const gcmeter_meter* meter);
char* gcmeter_cycle_table(const gcmeter_cycle* cycle);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
