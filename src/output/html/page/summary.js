"use strict";
// The top of the report: findings, key figures and CPU by group.

/**
 * GC is in cool colours, and the rest in warm ones and grey.
 * @param {string[]} names
 * @param {Labels} labels
 */
function groupStyles(names, labels) {
  const fixed = new Map([
    ["application", COLOURS.grey],
    ["unattributed", COLOURS.grey],
    ["jit", COLOURS.orange],
    ["vm", COLOURS.purple],
  ]);
  const others = [COLOURS.blue, COLOURS.green, COLOURS.sky, COLOURS.yellow, COLOURS.red];
  let next = 0;
  return names.map((name) => ({
    name: labels.groups.get(name) ?? name,
    colour: fixed.get(name) ?? others[next++ % others.length],
  }));
}

/** @param {string | null | undefined} bound */
function leaning(bound) {
  return bound === "upper" ? "at most " : bound === "lower" ? "at least " : "";
}

/** @param {string} text */
function remedy(text) {
  return html("p", {}, html("strong", {}, "Remedy: "), ...prose(text));
}

/** @param {Finding | undefined} finding */
function optionsOf(finding) {
  if (finding?.environment) return [lineToPaste(`export ${finding.environment.join(" ")}`)];
  if (!finding?.launcher) return [lineToPaste(finding?.options?.join(" ") ?? "")];
  return [html("p", {}, `Add this ${finding.launcher.where}:`), lineToPaste(finding.launcher.line)];
}

/**
 * @param {Run} run
 * @param {(index: number) => void} showStop
 */
function findingsSection(run, showStop) {
  const cards = run.findings.map((finding) => {
    const example = run.worst_stops.findIndex((stop) => stop.findings?.includes(finding.code));
    const isAboutSizes = /metaspace|class|container|code_cache/.test(finding.code) && run.heap?.pools;
    const place = finding.facts?.path ? "contents" : isAboutSizes ? "memory" : "timelines";
    return html(
      "article",
      { class: "card finding" },
      html("h3", {}, ...prose(finding.title)),
      html("p", {}, ...prose(finding.evidence)),
      remedy(finding.remedy),
      ...optionsOf(finding),
      example >= 0
        ? button("Show the stop", () => showStop(example))
        : button(`Show the ${place}`, () => document.getElementById(place)?.scrollIntoView()),
    );
  });
  const verdict = html(
    "div",
    { id: "verdict", class: `card verdict ${run.verdict?.state}` },
    html("p", {}, ...prose(run.verdict?.text ?? "")),
    ...optionsOf(run.findings[0]),
  );
  return section("findings", "Verdict", verdict, ...cards);
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} detail
 */
function tile(label, value, detail) {
  const known = value !== DASH;
  return div(
    "card tile",
    html("dt", {}, label),
    html("dd", { class: known ? "value" : "value muted" }, known ? value : DASH),
    html("dd", { class: "muted" }, known ? detail : "not measured"),
  );
}

/**
 * @param {Run} run
 * @param {Amount} wall Null where the stops of several processes may overlap.
 */
function keyFigures(run, wall) {
  const { cpu, pauses, safepoints, stalls, heap, worst_minute: minute } = run;
  /** @param {number} ns */
  const at = (ns) => moment(Math.round((ns + (run.window_start_ns ?? 0)) / 1e9));
  /** @param {Amount | undefined} ns */
  const ofWall = (ns) => (wall ? `, ${percent(ns, wall)} of the time` : "");
  const [longest] = run.worst_stops;
  const rate = heap?.allocated_bytes_per_second;
  return html(
    "dl",
    { class: "tiles" },
    tile(
      "GC share of CPU",
      percent(cpu?.gc_ns, cpu?.process_ns),
      `${leaning(cpu?.bound)}${duration(cpu?.gc_ns)} of ${duration(cpu?.process_ns)}`,
    ),
    tile(
      "Paused",
      duration(pauses?.total_ns),
      `${leaning(pauses?.totals_bound ?? pauses?.bound)}${count(pauses?.count ?? null)} pauses${ofWall(pauses?.total_ns)}`,
    ),
    tile(
      "Longest pause",
      pauses?.count === 0 ? "none" : `${pauses?.max_ns ? leaning(pauses.bound) : ""}${duration(pauses?.max_ns)}`,
      pauses?.p50_ns ? `p50 ${duration(pauses.p50_ns)}, p99 ${duration(pauses.p99_ns)}` : "",
    ),
    longest && tile("Longest stop", duration(longest.stopped_ns), stopName(longest)),
    tile(
      "Stopped",
      duration(safepoints?.stopped_ns),
      `${leaning(safepoints?.totals_bound ?? safepoints?.bound)}${count(safepoints?.count ?? null)} safepoints, ${duration(safepoints?.reach_ns)} to reach them`,
    ),
    minute &&
      tile(
        "Worst minute",
        percent(minute.pause_share),
        `paused, from ${at(minute.paused_from_ns)}` +
          (minute.allocated_from_ns === null
            ? ""
            : `; ${size(minute.allocated_bytes_per_second)}/s allocated, from ${at(minute.allocated_from_ns)}`),
      ),
    stalls &&
      tile(
        "Stalled",
        `${leaning(stalls.bound)}${duration(stalls.total_ns)}`,
        stalls.count === null ? "pacing, summed over threads" : `${count(stalls.count)} stalls, summed over threads`,
      ),
    tile(
      "Heap after GC",
      size(heap?.after_mean_bytes),
      `mean; at most ${size(heap?.after_max_bytes)}${rate ? `; ${size(rate)}/s allocated` : ""}`,
    ),
  );
}

/**
 * @param {Run} run
 * @param {Labels} labels
 */
function cpuSection(run, labels) {
  const cpu = run.cpu;
  if (!cpu) return null;
  const styles = groupStyles(
    cpu.groups.map((group) => group.name),
    labels,
  );
  const rows = cpu.groups.map((group, i) => [
    html("span", {}, swatch(styles[i].name, styles[i].colour), group.gc && html("span", { class: "tag" }, "GC")),
    count(group.threads),
    duration(group.cpu_ns),
    percent(group.cpu_ns, cpu.process_ns),
    duration(group.run_queue_ns),
  ]);
  return section(
    "cpu",
    "CPU by thread group",
    card(
      stackedBar(
        cpu.groups.map((group, i) => ({ ...styles[i], ns: group.cpu_ns })),
        cpu.process_ns,
      ),
      table(["Group", "Threads", "CPU time", "Share", "Waited for a CPU"], rows),
    ),
  );
}

/** @param {Run} run */
function notesSection(run) {
  const triggers = run.triggers.slice(0, 20).map((trigger) => `${trigger.name} (${count(trigger.count)})`);
  const files = run.sources.slice(0, 20).map((source) => source.file ?? source.kind);
  const notes = [
    ...run.warnings.slice(0, 50).map((warning) => warning.message),
    triggers.length > 0 && `Collections were triggered by: ${triggers.join(", ")}.`,
    run.subject.options?.length && `Heap and collector options: ${run.subject.options.join(" ")}`,
    `Read from: ${files.join(", ")}.`,
  ];
  return notesList(notes);
}
