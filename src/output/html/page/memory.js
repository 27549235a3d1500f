"use strict";
// Memory by pool, the age table and the settings.

/** @param {Run} run */
function settingsText(run) {
  const settings = run.settings ?? {};
  const sizes = /** @type {const} */ ([
    ["initial heap", settings.initial_heap_bytes],
    ["largest heap", settings.max_heap_bytes],
    ["region", settings.region_bytes],
    ["direct buffers", settings.max_direct_bytes],
    ["code cache", settings.code_cache_bytes],
    ["memory limit", settings.memory_limit_bytes],
  ]);
  const parts = sizes.flatMap(([name, bytes]) => (bytes ? [`${name} ${size(bytes)}`] : []));
  if (settings.parallel_workers) parts.push(`parallel workers ${settings.parallel_workers}`);
  if (settings.concurrent_workers) parts.push(`concurrent workers ${settings.concurrent_workers}`);
  return parts.length > 0 && muted(`In effect: ${parts.join(", ")}.`);
}

/** @param {Run} run */
function collectionsSection(run) {
  const rows = (run.collections ?? []).map((kind) => [
    kind.name,
    count(kind.count),
    duration(kind.pause_total_ns),
    duration(kind.pause_max_ns),
    count(kind.objects_collected),
  ]);
  const headings = ["Kind", "Count", "Paused", "Longest", "Objects collected"];
  return rows.length > 0 && section("collections", "Collections", card(table(headings, rows)));
}

/** @param {Run} run */
function memorySection(run) {
  const heap = run.heap;
  if (!heap?.pools && !run.settings) return null;
  const pools = (heap?.pools ?? []).map((pool) => [
    pool.name,
    ...[pool.before_max_bytes, pool.after_max_bytes, pool.after_last_bytes, pool.capacity_bytes, pool.max_bytes].map(
      (bytes) => size(bytes),
    ),
  ]);
  const most = Math.max(0, ...(heap?.ages ?? []).map((age) => age.mean_bytes));
  const ages = (heap?.ages ?? []).map((age) => [
    String(age.age),
    size(age.mean_bytes),
    stackedBar([{ name: `Age ${age.age}`, colour: COLOURS.blue, ns: age.mean_bytes }], most, size),
  ]);
  const promoted = heap?.promoted_bytes_per_second;
  const facts = [
    typeof heap?.live_bytes === "number" && `The live set is at most ${size(heap.live_bytes)}.`,
    typeof promoted === "number" && `${size(promoted)}/s were promoted.`,
    typeof heap?.tenuring_threshold === "number" && `Objects are promoted at age ${heap.tenuring_threshold}.`,
  ].filter(Boolean);
  return section(
    "memory",
    "Memory by pool",
    card(
      facts.length > 0 && html("p", {}, facts.join(" ")),
      pools.length > 0
        ? table(["Pool", "Max before GC", "Max after", "Last after", "Committed", "Limit"], pools)
        : absent("The pools were not recorded. They need -Xlog:gc*, or a recording."),
      ages.length > 0 && table(["Age", "Survivors, on average", ""], ages),
      settingsText(run),
    ),
  );
}
