"use strict";
// Where the memory of the process is: its parts, its container, and the chart of both over time.

/** In the order in which the chart stacks them, from the bottom. */
const USES = /** @type {const} */ ([
  ["heap", "Heap", COLOURS.blue],
  ["gc", "GC tables", COLOURS.sky],
  ["metaspace", "Metaspace", COLOURS.green],
  ["code_cache", "Code cache", "#7fd1b9"],
  ["stacks", "Thread stacks", COLOURS.purple],
  ["malloc", "malloc", COLOURS.orange],
  ["direct_buffers", "Direct buffers", COLOURS.red],
  ["malloc_free", "Freed, and kept by malloc", COLOURS.yellow],
  ["other", "Other", COLOURS.grey],
  ["other_processes", "Other processes", "#8c6d46"],
  ["tmpfs", "Files in tmpfs", "#6f5bb5"],
  ["files", "Mapped files", "#cdd3d9"],
]);

/** @param {string} name */
function useTitle(name) {
  return USES.find(([each]) => each === name)?.[1] ?? name;
}

/**
 * @param {Run} run
 * @returns {Chart}
 */
function residentChart(run) {
  const points = run.timeline?.memory ?? [];
  const isSplit = points.some((point) => point.stacks_bytes !== undefined);
  if (!isSplit) {
    /** @type {{name: string, colour: string, of: (point: MemoryPoint) => Amount | undefined}[]} */
    const lines = [
      { name: "Resident", colour: COLOURS.blue, of: (point) => point.resident_bytes },
      { name: "Direct buffers", colour: COLOURS.red, of: (point) => point.direct_buffers_bytes },
    ];
    return sizeChart("Memory of the process", "", lines, points);
  }
  const shown = USES.filter(([name]) => points.some((point) => point[`${name}_bytes`])).reverse();
  const known = points.filter((point) => point.stacks_bytes !== undefined);
  const steps = known.map((point, i) => ({
    from: point.at_ns / 1e9,
    to: (known[i + 1]?.at_ns ?? Math.max(point.at_ns, run.wall_ns ?? 0) * 1.004) / 1e9,
    values: shown.map(([name]) => point[`${name}_bytes`] ?? 0),
  }));
  const title = run.memory?.tracked ? "Committed memory, by the JVM's own tracking" : "Memory of the process";
  const series = shown.map(([, name, colour]) => ({ name: name === "malloc" ? "The rest of malloc" : name, colour }));
  const chart = stepChart({ title, absence: "", series, format: size }, steps);
  chart.options.labelsKMG2 = true;
  return { ...chart, ceiling: run.memory?.limit_bytes ?? undefined };
}

/** @param {Memory} memory */
function partsTable(memory) {
  /** @param {Amount | undefined} bytes */
  const optional = (bytes) => (typeof bytes === "number" ? size(bytes) : "");
  const direct = ["of which direct buffers", size(memory.direct_buffer_bytes), ""];
  const inMalloc = [
    [...direct, optional(memory.direct_buffer_limit_bytes)],
    ["of which freed, and kept", size(memory.malloc_free_bytes), "", ""],
  ];
  const rows = memory.parts.flatMap((part) => [
    [
      [part.name, ...(part.includes ?? [])].map(useTitle).join(" + "),
      size(part.bytes),
      optional(part.committed_bytes),
      optional(part.limit_bytes),
    ],
    ...([part.name, ...(part.includes ?? [])].includes("malloc") ? inMalloc : []),
  ]);
  rows.push(["Total", size(memory.resident_bytes), "", optional(memory.limit_bytes)]);
  return table(["Part", "Resident", "Committed", "Limit"], rows);
}

/** @param {Memory} memory */
function containerTable({ container, limit_bytes: limit }) {
  if (!container) return null;
  const rows = /** @type {const} */ ([
    ["This process, without mapped files", container.process_bytes],
    ["Other processes", container.other_processes_bytes],
    ["Files in tmpfs", container.tmpfs_bytes],
    ["The kernel's own", container.kernel_bytes],
    ["Page cache, which the kernel can take back", container.page_cache_bytes],
  ]);
  return table(
    ["In its container", "Size", "Of the limit"],
    rows.map(([name, bytes]) => [name, size(bytes), percent(bytes, limit)]),
  );
}

/** @param {Run} run */
function residentSection(run) {
  const memory = run.memory;
  if (!memory) return null;
  const growth = (memory.growth ?? []).map((use) => [
    use.name === "malloc" ? "The rest of malloc" : useTitle(use.name),
    size(use.bytes),
    size(use.bytes_per_hour),
    use.steady ? "yes" : "not clearly",
  ]);
  const tracked = (memory.tracked ?? []).map((part) => [useTitle(part.name), size(part.bytes)]);
  return section(
    "resident",
    "Where the memory is",
    card(
      html("p", {}, memory.text),
      memory.parts.length > 0 && partsTable(memory),
      tracked.length > 0 && table(["By the JVM's own tracking", "Committed"], tracked),
      containerTable(memory),
      growth.length > 0 && table(["What grew", "By", "An hour", "Steadily"], growth),
    ),
  );
}
