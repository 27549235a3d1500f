"use strict";
// Whether GC is behind the slowest requests.

/**
 * The two are drawn on the same axes, so that they can be compared by eye.
 * @param {Latency[]} latencies
 * @param {number} index
 * @param {string} title
 */
function latencyFigure(latencies, index, title) {
  const { histogram: bins, p99_ns: p99 } = latencies[index];
  const all = latencies.flatMap((latency) => latency.histogram);
  const { element, x } = binsPlot(
    `Number of requests by length: ${title}`,
    bins,
    all,
    [COLOURS.grey, COLOURS.green][index],
  );
  const at = x(Math.max(p99, LEAST_BIN));
  element.append(
    svg("line", { x1: at, x2: at, y1: 10, y2: 194, stroke: COLOURS.red, "stroke-width": 2 }),
    svg("text", { x: at - 4, y: 20, "text-anchor": "end" }, "p99"),
  );
  return chartFigure(title, muted(`How many requests had each length. p99 is ${duration(p99)}.`), element);
}

/** @param {Run} run */
function requestsSection({ requests }) {
  if (!requests) return null;
  const latencies = [requests.latency, ...(requests.without_stops ? [requests.without_stops] : [])];
  const titles = ["As measured", "Without stops, estimated"];
  const rows = latencies.map((each, i) => [
    titles[i],
    ...[each.p50_ns, each.p99_ns, each.p999_ns, each.max_ns].map((ns) => duration(ns)),
  ]);
  const state = requests.blame === "not_gc" ? "healthy" : requests.blame === "unknown" ? "unjudged" : "unwell";
  return section(
    "requests",
    "Requests",
    div(
      "stack",
      div(`card verdict ${state}`, html("p", {}, requests.text)),
      card(
        table([`${count(requests.count)} requests`, "p50", "p99", "p99.9", "Max"], rows),
        ...requests.notes.map(muted),
      ),
      div("pair", ...latencies.map((_, i) => latencyFigure(latencies, i, titles[i]))),
    ),
  );
}
