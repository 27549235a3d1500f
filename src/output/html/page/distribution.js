"use strict";
// How long pauses were, and how much of any window they left to the application.

/** A logarithmic axis has no zero. */
const LEAST_BIN = 500;

/**
 * @param {string} description
 * @param {PauseBin[]} bins
 * @param {PauseBin[]} all Those that the axes must hold.
 * @param {string} colour
 */
function binsPlot(description, bins, all, colour) {
  /** @param {number} ns */
  const positive = (ns) => Math.max(ns, LEAST_BIN);
  const most = Math.max(...all.map((bin) => bin.count));
  // On a linear scale a million short ones would hide the one that is long.
  const up = most > 200 ? { ...logAxis(1, most * 1.5, count), from: 0.5 } : linearAxis(most, count, 1);
  const across = logAxis(
    positive(Math.min(...all.map((bin) => bin.from_ns))) / 1.2,
    positive(Math.max(...all.map((bin) => bin.to_ns))) * 1.2,
    (ns) => duration(ns, true),
  );
  const { element, x, y } = plot(description, across, up);
  for (const bin of bins) {
    const left = x(positive(bin.from_ns));
    const width = Math.max(x(positive(bin.to_ns)) - left - 1, 1);
    const height = Math.max(y(up.from) - y(bin.count), 0);
    const title = svg("title", {}, `${count(bin.count)} from ${duration(bin.from_ns)} to ${duration(bin.to_ns)}`);
    element.append(svg("rect", { x: left, width, y: y(bin.count), height, fill: colour }, title));
  }
  return { element, x };
}

/** @param {Run} run */
function histogram(run) {
  const bins = run.pause_histogram;
  if (bins.length === 0)
    return absent(
      run.pauses?.count === 0
        ? "There were no pauses."
        : "Not measured. It needs single pauses, from a log or a recording.",
    );
  return binsPlot("Number of pauses by length", bins, bins, COLOURS.blue).element;
}

/** @param {Run} run */
function utilisationCurve(run) {
  const points = run.utilisation.filter((point) => point.window_ns > 0);
  if (points.length < 2)
    return absent(
      run.pauses?.count === 0 ? "There were no pauses." : "Not measured. It needs single pauses with time stamps.",
    );
  const across = logAxis(points[0].window_ns, points[points.length - 1].window_ns * 1.01, (ns) => duration(ns, true));
  const { element, x, y } = plot("Minimum utilisation by window", across, {
    from: 0,
    to: 1,
    ticks: [0, 0.25, 0.5, 0.75, 1],
    label: (value) => percent(value),
  });
  const dots = points.map((point) => ({
    x: x(point.window_ns),
    y: y(point.minimum),
    title: `${percent(point.minimum)} of the worst ${duration(point.window_ns, true)}`,
  }));
  element.append(...curve(dots, COLOURS.green, 2));
  return element;
}

/** @param {Run} run */
function quantiles({ pauses }) {
  if (!pauses?.p50_ns) return null;
  const times = [pauses.p50_ns, pauses.p75_ns, pauses.p95_ns, pauses.p99_ns, pauses.p999_ns, pauses.max_ns];
  const counts = [pauses.over_10ms_count, pauses.over_100ms_count, pauses.over_1s_count];
  const cells = [...times.map((ns) => duration(ns)), ...counts.map((number) => count(number ?? null))];
  const headings = ["", "p50", "p75", "p95", "p99", "p99.9", "Max", "Over 10 ms", "Over 100 ms", "Over 1 s"];
  return card(table(headings, [[`Pauses ${leaning(pauses.bound)}`, ...cells]]));
}

/** @param {Run} run */
function distributionSection(run) {
  /** @type {(title: string, words: string, drawing: Child) => HTMLElement} */
  const figure = (title, words, drawing) => {
    const element = chartFigure(title, muted(words), drawing);
    if (!element.querySelector("svg")) element.querySelector(".save")?.remove();
    return element;
  };
  const pair = div(
    "pair",
    figure("Distribution", "How many pauses had each length.", histogram(run)),
    figure(
      "Minimum mutator utilisation",
      "The application\u2019s share of the worst window of each length.",
      utilisationCurve(run),
    ),
  );
  return section("distribution", "Pause lengths", div("stack", quantiles(run), pair));
}
