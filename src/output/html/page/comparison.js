"use strict";
// The page of `compare`: intervals for each metric, and cost against heap size.

/** @typedef {{value: number, low: Amount, high: Amount, runs?: number[], standing?: string}} Mark */

/**
 * @param {Configuration} configuration
 * @param {string} metric
 * @returns {Mark | null}
 */
function metricMark(configuration, metric) {
  const figures = configuration.metrics[metric];
  return (
    figures && { ...figures, value: figures.mean, runs: figures.values, standing: figures.shown_worse ? "worse" : "" }
  );
}

/**
 * @param {Configuration} configuration
 * @param {string} metric
 * @returns {Mark | null}
 */
function overheadMark(configuration, metric) {
  const figures = configuration.overhead[metric];
  /** @param {Amount} factor */
  const excess = (factor) => (factor === null ? null : factor - 1);
  return figures && { value: figures.factor - 1, low: excess(figures.low), high: excess(figures.high) };
}

/** @param {number} excess */
function overheadText(excess) {
  return `${excess < 0 ? "\u2212" : "+"}${percent(Math.abs(excess))}`;
}

/**
 * A row for each configuration: its runs as dots, and its mean on the line of its interval.
 * @param {{label: string, colour: string, mark: Mark}[]} entries
 * @param {(value: number) => string} format
 * @param {boolean} moreIsBetter
 */
function intervalPlot(entries, format, moreIsBetter) {
  const most = Math.max(...entries.flatMap(({ mark }) => [mark.value, mark.high ?? 0, ...(mark.runs ?? [])])) || 1;
  /** @param {number} value */
  const x = (value) => `${2 + (96 * Math.max(value, 0)) / most}%`;
  return [...entries]
    .sort((a, b) => (a.mark.value - b.mark.value) * (moreIsBetter ? -1 : 1))
    .map(({ label, colour, mark }) => {
      const { value, low, high } = mark;
      const range = low === null || high === null ? "no interval" : `${format(low)} to ${format(high)}`;
      const drawing = svg(
        "svg",
        { "aria-hidden": "true" },
        svg("line", { x1: x(0), x2: x(0), y1: 0, y2: 22, class: "zero" }),
        ...(mark.runs ?? []).map((run) => svg("circle", { cx: x(run), cy: 18, r: 1.7, class: "run" })),
        svg("line", { x1: x(low ?? value), x2: x(high ?? value), y1: 9, y2: 9, stroke: colour, "stroke-width": 3 }),
        svg("circle", { cx: x(value), cy: 9, r: 4.5, fill: colour }),
      );
      return div(
        "interval",
        html("span", {}, label),
        drawing,
        html("span", {}, format(value)),
        html("span", { class: mark.standing === "winner" ? "winner" : "muted" }, mark.standing),
        html("span", { class: "range muted" }, range),
      );
    });
}

/**
 * @param {string} title
 * @param {{series: string, colour: string, heap: number, mark: Mark}[]} points
 * @param {ReturnType<typeof formatOf>} format
 */
function heapPlot(title, points, format) {
  const heaps = [...new Set(points.map((point) => point.heap))].sort((a, b) => a - b);
  const across = { from: heaps[0] / 1.15, to: heaps[heaps.length - 1] * 1.15, ticks: heaps, log: true };
  const most = Math.max(...points.map(({ mark }) => mark.high ?? mark.value));
  const { element, x, y } = plot(
    `${title} by heap size`,
    { ...across, label: (bytes) => size(bytes, true) },
    axisOf(most, format),
    70,
  );
  const names = [...new Set(points.map((point) => point.series))];
  const entries = names.map((name, i) => {
    const own = points.filter((point) => point.series === name).sort((a, b) => a.heap - b.heap);
    const { colour } = own[0];
    /** @param {number} heap Side by side, so that no interval hides another. */
    const at = (heap) => x(heap) + (i - (names.length - 1) / 2) * Math.min(4, 24 / names.length);
    for (const { heap, mark } of own) {
      const [y1, y2] = [y(mark.low ?? mark.value), y(mark.high ?? mark.value)];
      element.append(svg("line", { x1: at(heap), x2: at(heap), y1, y2, stroke: colour, "stroke-width": 1.5 }));
    }
    const dots = own.map(({ heap, mark }) => ({
      x: at(heap),
      y: y(mark.value),
      title: `${name} at ${size(heap, true)}: ${format.text(mark.value)}`,
    }));
    element.append(...curve(dots, colour));
    return { name, colour };
  });
  return chartFigure(title, key(entries), element);
}

/** @param {ComparisonData} data */
function drawComparison(data) {
  const names = [...new Set(data.configurations.map((each) => each.series))];
  const colours = coloursOf(names);
  /** @param {(each: Configuration, index: number) => Mark | null} markOf */
  const marks = (markOf) =>
    data.configurations.flatMap((each, index) => {
      const mark = markOf(each, index);
      const colour = colours[names.indexOf(each.series)];
      return mark ? [{ label: each.label, series: each.series, heap: each.heap_bytes ?? 0, colour, mark }] : [];
    });
  const metrics = Object.entries(data.metrics)
    .map(([name, metric]) => ({
      name,
      title: metric.title,
      words: metric.verdict,
      format: formatOf(metric.unit),
      entries: marks((each, index) => {
        const mark = metricMark(each, name);
        return mark && index === metric.winner ? { ...mark, standing: "winner" } : mark;
      }),
    }))
    .filter(({ entries }) => entries.length > 0);
  const overheads = Object.entries(data.overhead).map(([name, baseline]) => ({
    name,
    title: name === "cpu" ? "CPU overhead" : "Wall time overhead",
    words: baseline.text,
    format: { ...formatOf("share"), text: overheadText },
    entries: marks((each) => overheadMark(each, name)),
  }));
  /** @param {typeof metrics | typeof overheads} all */
  const cards = (all) =>
    div(
      "pair wide",
      ...all.map(({ name, title, words, entries, format }) =>
        chartFigure(title, muted(words), ...intervalPlot(entries, format.text, name === "throughput")),
      ),
    );
  const byHeap = [...metrics, ...overheads].flatMap(({ title, entries, format }) => {
    const sized = entries.filter((entry) => entry.heap > 0);
    return new Set(sized.map((entry) => entry.heap)).size > 1 ? [heapPlot(title, sized, format)] : [];
  });
  const failures = data.configurations.flatMap(({ label, failure }) => {
    if (!failure) return [];
    const output = failure.last_output && html("pre", {}, failure.last_output);
    return html("article", { class: "card finding" }, html("h3", {}, `${label} failed: ${failure.reason}`), output);
  });
  const unmeasured = Object.entries(data.metrics).flatMap(([name, { title }]) =>
    metrics.some((each) => each.name === name) ? [] : [title],
  );
  const commands = data.commands.map(({ label, text }) => (data.commands.length > 1 ? `${label}: ${text}` : text));
  showPage(
    pageHeader(commands.join(" \u00b7 ") || "Comparison", data.plan),
    html(
      "div",
      { id: "verdict", class: `card verdict ${data.recommendation ? "healthy" : ""}` },
      html("p", {}, data.verdict),
      lineToPaste(data.paste),
    ),
    failures.length > 0 && section("failures", "Failures", ...failures),
    overheads.length > 0 && section("overhead", "Lower-bound overhead", muted(data.overhead_text), cards(overheads)),
    section(
      "heap",
      "Cost against heap size",
      byHeap.length > 0 ? div("pair wide", ...byHeap) : absent("It needs two or more values of -Xmx."),
    ),
    section("metrics", "Means, their intervals, and single runs", cards(metrics)),
    notesList([...data.notes, unmeasured.length > 0 && `Not measured: ${unmeasured.join(", ")}.`]),
  );
}

drawComparison(/** @type {ComparisonData} */ (pageData()));
