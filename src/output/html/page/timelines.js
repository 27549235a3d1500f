"use strict";
// The charts over time, which zoom together. Dygraphs gets numbers alone, never a name.

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} absence What to say if it has no rows.
 * @property {{name: string, colour: string}[]} series
 * @property {Amount[][]} rows The time in seconds, and a value for each series.
 * @property {(value: number, brief?: boolean) => string} format
 * @property {GraphOptions} options
 */

/** @param {{drawingContext: CanvasRenderingContext2D, color: string, points: {canvasx: number, canvasy: number, yval: Amount}[], dygraph: Graph}} event */
function drawSpikes({ drawingContext, color, points, dygraph }) {
  const floor = dygraph.toDomYCoord(0) ?? 0;
  const width = points.length > 400 ? 1 : 2;
  drawingContext.fillStyle = color;
  for (const point of points) {
    if (point.yval === null) continue;
    const height = Math.max(floor - point.canvasy, 1.5);
    drawingContext.fillRect(Math.round(point.canvasx - width / 2), floor - height, width, height);
  }
}

/** @param {Spike[][]} lists */
function spikeRows(lists) {
  const rows = lists.flatMap((list, column) =>
    list.map((spike) => [Math.max(spike.at_ns - spike.max_ns, 0) / 1e9, ...lists.map((_, i) => (i === column ? spike.max_ns : null))]),
  );
  return rows.sort((a, b) => Number(a[0]) - Number(b[0]));
}

/**
 * CPUs used. Thread clocks move in scheduler ticks, so a shorter interval would show only noise.
 * @param {Timeline} timeline
 */
function cpuRows(timeline) {
  const shortest = 45e6;
  const points = timeline.cpu;
  const rows = [];
  let from = points[0];
  for (const to of points) {
    const span = to.at_ns - from.at_ns;
    const rest = points[points.length - 1].at_ns - to.at_ns;
    if (span <= 0 || (rest > 0 && Math.min(span, rest) < shortest)) continue;
    const before = from.cpu_ns;
    rows.push([from.at_ns / 1e9, ...to.cpu_ns.map((ns, i) => (ns - before[i]) / span).reverse()]);
    from = to;
  }
  return rows.length > 0 ? [...rows, [from.at_ns / 1e9, ...rows[rows.length - 1].slice(1)]] : [];
}

/**
 * None for a pool that was not recorded.
 * @param {string} title
 * @param {HeapPoint[]} points
 * @param {(point: HeapPoint) => Amount | undefined} bytes
 * @returns {Chart[]}
 */
function poolChart(title, points, bytes) {
  const rows = points.flatMap((point) => (typeof bytes(point) === "number" ? [[point.at_ns / 1e9, Number(bytes(point))]] : []));
  const series = [{ name: "After GC", colour: COLOURS.blue }];
  const options = { drawPoints: rows.length < 150, pointSize: 2, strokeWidth: 1.5, labelsKMG2: true };
  return rows.length > 1 ? [{ title, absence: "", series, rows, format: size, options }] : [];
}

/**
 * @param {Run} run
 * @param {Labels} labels
 * @returns {Chart[]}
 */
function chartsOf(run, labels) {
  const timeline = run.timeline ?? { pauses: [], safepoints: [], stalls: [], heap: [], cpu_groups: [], cpu: [] };
  const spikes = { plotter: drawSpikes };
  const hasStops = timeline.safepoints.length > 0;
  const heapSeries = [
    { name: "Before GC", colour: COLOURS.sky },
    { name: "After GC", colour: COLOURS.blue },
  ];
  if (timeline.heap.some((point) => point.capacity_bytes !== null))
    heapSeries.push({ name: "Capacity", colour: COLOURS.grey });
  const stalls = run.stalls;
  return [
    {
      title: "CPUs used",
      absence: "Not measured. It needs gcmeter run, or stat with --duration.",
      series: groupStyles(timeline.cpu_groups, labels).reverse(),
      rows: cpuRows(timeline),
      format: (value, brief) => (brief ? String(Number(value.toPrecision(3))) : value.toFixed(2)),
      options: { stackedGraph: true, stepPlot: true, fillAlpha: 0.85, strokeWidth: 0 },
    },
    {
      title: "Pauses",
      absence:
        run.pauses?.count === 0 ? "There were none." : "Not measured. It needs a log with time stamps, or a recording.",
      series: [
        ...(hasStops ? [{ name: "Whole stop", colour: COLOURS.orange }] : []),
        { name: "GC pause", colour: COLOURS.blue },
      ],
      rows: spikeRows(hasStops ? [timeline.safepoints, timeline.pauses] : [timeline.pauses]),
      format: duration,
      options: spikes,
    },
    {
      title: "Allocation stalls",
      absence: !stalls
        ? "Not recorded. ZGC and libgcmeter report them."
        : stalls.count === 0
          ? "There were none."
          : "Only their sum was recorded.",
      series: [{ name: "Stall", colour: COLOURS.red }],
      rows: spikeRows([timeline.stalls]),
      format: duration,
      options: spikes,
    },
    {
      title: "Heap",
      absence: "Not measured. It needs a collection in a log with time stamps, or in a recording.",
      series: heapSeries,
      rows: timeline.heap.map((point) =>
        [point.at_ns / 1e9, point.before_bytes, point.after_bytes, point.capacity_bytes].slice(
          0,
          heapSeries.length + 1,
        ),
      ),
      format: size,
      options: { drawPoints: timeline.heap.length < 150, pointSize: 2, strokeWidth: 1.5, labelsKMG2: true },
    },
    ...poolChart("Old generation", timeline.heap, (point) => point.old_bytes),
    ...poolChart("Metaspace", timeline.heap, (point) => point.metaspace_bytes),
  ];
}

class Timelines {
  /**
   * @param {Run} run
   * @param {Labels} labels
   * @param {(seconds: number, within: number) => void} onClick
   */
  constructor(run, labels, onClick) {
    const charts = chartsOf(run, labels);
    this.end =
      Math.max((run.wall_ns ?? 0) / 1e9, 1e-3, ...charts.map((chart) => Number(chart.rows.at(-1)?.[0] ?? 0))) * 1.004;
    /** Seconds of the run before its figures start. */
    this.offset = (run.window_start_ns ?? 0) / 1e9;
    /** @type {[number, number]} */
    this.window = [0, this.end];
    /** @type {Graph[]} */
    this.graphs = [];
    /** @type {[number, number] | null} */
    this.marked = null;
    this.onClick = onClick;
    this.range = html("output", { id: "range", class: "muted" });
    this.drawn = charts
      .filter((chart) => chart.rows.length > 0)
      .map((chart) => ({
        chart,
        canvas: html("div", { class: "graph" }),
        readout: html("span", { class: "readout" }),
      }));

    const figures = this.drawn.map(({ chart, canvas, readout }) =>
      html("figure", {}, html("figcaption", {}, html("h3", {}, chart.title), key(chart.series), readout), canvas),
    );
    const missing = charts
      .filter((chart) => chart.rows.length === 0)
      .map((chart) => absent(`${chart.title}: ${chart.absence}`));
    const thinned = (run.timeline?.pauses ?? []).some((spike) => spike.count > 1);
    const hint = `Drag to zoom, Shift-drag to move, double-click to reset. Keys: + \u2212 \u2190 \u2192 0.${thinned ? " Where pauses are close together, the longest is drawn." : ""}`;
    this.element = html(
      "div",
      { class: "card", tabindex: 0, role: "group", "aria-label": "Timelines" },
      figures.length > 0 && this.controls(),
      ...figures,
      ...missing,
      figures.length > 0 && html("p", { class: "muted hint" }, hint),
    );
    this.element.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {number} seconds A position in the charts. */
  timeText(seconds, decimals = 3) {
    return moment(Number((seconds + this.offset).toFixed(decimals)));
  }

  controls() {
    return html(
      "div",
      { class: "controls" },
      this.range,
      button("Zoom in", () => this.move(0.5, 0), { id: "zoom-in" }),
      button("Zoom out", () => this.move(2, 0)),
      button("Reset", () => this.show(0, this.end), { id: "zoom-reset" }),
    );
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const moves = new Map([
      ["+", [0.5, 0]],
      ["=", [0.5, 0]],
      ["-", [2, 0]],
      ["ArrowLeft", [1, -0.25]],
      ["ArrowRight", [1, 0.25]],
      ["0", [1e12, 0]],
    ]);
    const move = moves.get(event.key);
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.move(move[0], move[1]);
  }

  /**
   * @param {number} scale
   * @param {number} shift In widths of the window.
   */
  move(scale, shift) {
    const [from, to] = this.window;
    this.centre((from + to) / 2 + shift * (to - from), (to - from) * scale);
  }

  /**
   * @param {number} middle
   * @param {number} wanted
   */
  centre(middle, wanted) {
    const width = Math.min(Math.max(wanted, 1e-3), this.end);
    const from = Math.min(Math.max(middle - width / 2, 0), this.end - width);
    this.show(from, from + width);
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {Graph} [source] The one that shows it already.
   */
  show(from, to, source) {
    this.window = [from, to];
    this.range.textContent = `${this.timeText(from)} to ${this.timeText(to)}`;
    for (const graph of this.graphs) if (graph !== source) graph.updateOptions({ dateWindow: [from, to] });
  }

  /** @param {[number, number] | null} span */
  mark(span) {
    this.marked = span;
    this.show(...this.window);
  }

  /** @param {Graph} graph */
  follow(graph) {
    const [from, to] = graph.xAxisRange();
    // A double click leaves each chart the range of its own data.
    if (!graph.getOption("dateWindow")) this.show(0, this.end);
    else if (Math.abs(from - this.window[0]) + Math.abs(to - this.window[1]) > 1e-9) this.show(from, to, graph);
  }

  /** Call it once the element is in the page. */
  draw() {
    for (const { chart, canvas, readout } of this.drawn) {
      const graph = new Dygraph(canvas, /** @type {number[][]} */ (chart.rows), {
        labels: ["x", ...chart.series.map((_, i) => String(i))],
        colors: chart.series.map((series) => series.colour),
        legend: "never",
        dateWindow: this.window,
        valueRange: [0, null],
        gridLineColor: "rgba(128,138,150,0.22)",
        axisLineColor: "rgba(128,138,150,0.7)",
        axisLabelFontSize: 11,
        highlightCircleSize: 3,
        rightGap: 16,
        axes: {
          x: {
            axisLabelFormatter: (value) => this.timeText(Number(value), 6),
            pixelsPerLabel: 90,
            axisLabelWidth: 90,
            labelsKMG2: false,
          },
          y: {
            axisLabelFormatter: (value) => (value ? chart.format(Number(value), true) : ""),
            axisLabelWidth: 56,
            pixelsPerLabel: 30,
          },
        },
        underlayCallback: (context, area, self) => {
          if (!this.marked) return;
          const [from, to] = this.marked.map((seconds) => self.toDomXCoord(seconds) ?? 0);
          context.fillStyle = "rgba(213,94,0,0.16)";
          context.fillRect(from - 3, area.y, to - from + 6, area.h);
        },
        highlightCallback: (_event, x, _points, index) => {
          const values = chart.series.flatMap((series, i) => {
            const value = chart.rows[index][i + 1];
            return value === null ? [] : [`${series.name} ${chart.format(value)}`];
          });
          readout.textContent = `${this.timeText(x)}: ${values.join(", ")}`;
        },
        unhighlightCallback: () => {
          readout.textContent = "";
        },
        clickCallback: (_event, x) => this.onClick(x, (this.window[1] - this.window[0]) / 100),
        drawCallback: (self, isFirst) => {
          if (!isFirst) this.follow(self);
        },
        ...chart.options,
      });
      this.graphs.push(graph);
    }
    this.show(0, this.end);
  }

  resize() {
    for (const graph of this.graphs) graph.resize();
  }

  destroy() {
    for (const graph of this.graphs) graph.destroy();
  }
}
