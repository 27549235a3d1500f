"use strict";
// What each chart over time shows, and what it reads at any moment. Positions are seconds.

/**
 * @typedef {object} Reading
 * @property {number} from
 * @property {number} to
 * @property {number} height
 * @property {() => string} text
 */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} absence What to say if it has no rows. A chart without that is then left out.
 * @property {"spans" | "steps" | "points"} shape
 * @property {{name: string, colour: string}[]} series
 * @property {Amount[][]} rows The time, and a value for each series.
 * @property {Reading[][]} readings In order. Spans have a list for each series, and the others one for all.
 * @property {(value: number, brief?: boolean) => string} format
 * @property {GraphOptions} options
 * @property {[number, number][]} [gaps] Times that its source lacks. Steps show those by themselves.
 * @property {number} [ceiling] A limit, which is drawn as a line unless it is far above the values.
 */

/**
 * @param {Chart} chart
 * @param {number} seconds
 */
function isUnmeasured(chart, seconds) {
  return chart.gaps?.some(([from, to]) => from < seconds && seconds < to) ?? false;
}

/**
 * The readings that are under a position.
 * @param {Chart} chart
 * @param {number} seconds
 * @param {number} within How far a thin span may be from it.
 */
function readingsAt(chart, seconds, within) {
  /** @param {Reading} reading */
  const distance = (reading) => Math.max(reading.from - seconds, seconds - reading.to, 0);
  return chart.readings.flatMap((list) => {
    if (chart.shape === "steps") return list.filter((step) => step.from <= seconds && seconds <= step.to).slice(-1);
    if (chart.shape === "points" && isUnmeasured(chart, seconds)) return [];
    if (chart.shape === "points") return [list.reduce((a, b) => (distance(b) < distance(a) ? b : a))];
    const near = list.filter((span) => distance(span) <= within);
    return near.length > 0 ? [near.reduce((a, b) => (b.height > a.height ? b : a))] : [];
  });
}

/**
 * The times for which a chart has no value.
 * @param {Chart} chart
 * @param {number} end
 * @returns {[number, number][]}
 */
function unmeasuredTimes(chart, end) {
  if (chart.shape !== "steps") return chart.gaps ?? [];
  const [steps] = chart.readings;
  return [...steps.map((step) => step.from), end].flatMap((to, i) => {
    const from = steps[i - 1]?.to ?? 0;
    return to - from > end / 200 ? [[from, to]] : [];
  });
}

/**
 * @param {string} title
 * @param {string} absence
 * @param {{name: string, colour: string, spikes: Spike[]}[]} series
 * @returns {Chart}
 */
function spanChart(title, absence, series) {
  const readings = series.map(({ name, spikes }) =>
    spikes.map((spike) => ({
      from: Math.max(spike.at_ns - spike.max_ns, 0) / 1e9,
      to: spike.at_ns / 1e9,
      height: spike.max_ns,
      text: () => `${name} ${duration(spike.max_ns)}${spike.count > 1 ? ` (longest of ${count(spike.count)})` : ""}`,
    })),
  );
  /** @param {{drawingContext: CanvasRenderingContext2D, color: string, setName: string, dygraph: Graph}} event */
  const plotter = ({ drawingContext, color, setName, dygraph }) => {
    const floor = dygraph.toDomYCoord(0) ?? 0;
    const [first, last] = dygraph.xAxisRange();
    const shown = readings[Number(setName)].filter((span) => span.to >= first && span.from <= last);
    const thinnest = shown.length > 400 ? 1 : 2;
    drawingContext.fillStyle = color;
    for (const span of shown) {
      const [left, right] = [Math.max(span.from, first), Math.min(span.to, last)].map(
        (x) => dygraph.toDomXCoord(x) ?? 0,
      );
      const height = Math.max(floor - (dygraph.toDomYCoord(span.height) ?? 0), 1.5);
      drawingContext.fillRect(Math.round(left), floor - height, Math.max(right - left, thinnest), height);
    }
  };
  // The plotter has the data. Dygraphs only needs a row on either side of any window.
  const rows = readings.some((list) => list.length > 0) ? [-1, 1e12].map((x) => [x, ...series.map(() => 0)]) : [];
  return { title, absence, shape: "spans", series, rows, readings, format: duration, options: { plotter } };
}

/**
 * @param {Pick<Chart, "title" | "absence" | "series" | "format">} chart
 * @param {{from: number, to: number, values: number[]}[]} steps
 * @param {(values: number[]) => string} [summary] It comes before the values.
 * @returns {Chart}
 */
function stepChart(chart, steps, summary = () => "") {
  const readings = steps.map(({ from, to, values }) => ({
    from,
    to,
    height: values.reduce((a, b) => a + b, 0),
    text: () => summary(values) + values.map((value, i) => `${chart.series[i].name} ${chart.format(value)}`).join(", "),
  }));
  const rows = steps.flatMap((step, i) => [
    [step.from, ...step.values],
    ...(steps[i + 1]?.from === step.to ? [] : [[step.to, ...step.values.map(() => 0)]]),
  ]);
  const options = { stackedGraph: true, stepPlot: true, fillAlpha: 0.85, strokeWidth: 0 };
  return { ...chart, shape: "steps", rows, readings: [readings], options };
}

/**
 * @template {{at_ns: number}} Point
 * @param {string} title
 * @param {string} absence
 * @param {{name: string, colour: string, of: (point: Point) => Amount | undefined}[]} wanted
 * @param {Point[]} points
 * @returns {Chart}
 */
function sizeChart(title, absence, wanted, points) {
  const series = wanted.filter(({ of }) => points.some((point) => typeof of(point) === "number"));
  const rows = points
    .map((point) => [point.at_ns / 1e9, ...series.map(({ of }) => of(point) ?? null)])
    .filter((row) => row.slice(1).some((value) => value !== null));
  const readings = rows.map(([at, ...values]) => ({
    from: Number(at),
    to: Number(at),
    height: Math.max(...values.map(Number)),
    text: () => values.map((value, i) => `${series[i].name} ${size(value)}`).join(", "),
  }));
  const options = { drawPoints: rows.length < 150, pointSize: 2, strokeWidth: 1.5, labelsKMG2: true };
  const isShown = rows.length > 1 || absence !== "";
  return {
    title,
    absence,
    shape: "points",
    series,
    rows: isShown ? rows : [],
    readings: [readings],
    format: size,
    options,
  };
}

/**
 * Thread clocks move in scheduler ticks, so a step shorter than some of those would show only noise.
 * @param {Run} run
 * @param {Timeline} timeline
 * @param {Labels} labels
 */
function cpuChart(run, timeline, labels) {
  const shortest = 45e6;
  const points = timeline.cpu;
  const steps = [];
  let from = points[0];
  for (const to of points) {
    const span = to.at_ns - from.at_ns;
    const rest = points[points.length - 1].at_ns - to.at_ns;
    if (span <= 0 || (rest > 0 && Math.min(span, rest) < shortest)) continue;
    const before = from.cpu_ns;
    const values = to.cpu_ns.map((ns, i) => (ns - before[i]) / span).reverse();
    steps.push({ from: from.at_ns / 1e9, to: to.at_ns / 1e9, values });
    from = to;
  }
  const series = groupStyles(timeline.cpu_groups, labels)
    .map((style, i) => {
      const gc = run.cpu?.groups.find((group) => group.name === timeline.cpu_groups[i])?.gc ?? false;
      return { ...style, gc, name: gc ? `${style.name} (GC)` : style.name };
    })
    .reverse();
  /** @type {Chart["format"]} */
  const format = (value, brief) => (brief ? String(Number(value.toPrecision(3))) : value.toFixed(2));
  const absence = "Not measured. It needs gcmeter run, or stat with --duration.";
  return stepChart({ title: "CPUs used", absence, series, format }, steps, (values) =>
    series.some(({ gc }) => gc)
      ? `All GC ${format(values.reduce((sum, value, i) => sum + (series[i].gc ? value : 0), 0))}; `
      : "",
  );
}

/**
 * An amount for each second of the time that was measured, in steps of a round length. A step is cut to that time.
 * @param {{from: number, to: number, amount: number}[]} stretches Each has its amount spread evenly over it.
 * @param {{from: number, to: number}[]} measured In order, and apart.
 */
function rateSteps(stretches, measured) {
  const end = measured.at(-1)?.to ?? 0;
  if (stretches.length < 10 || end <= 0) return [];
  const most = Math.min(150, stretches.length / 4);
  const width = [0.1, 0.25, 1, 2, 5, 10, 30, 60, 300, 900, 3600].find((each) => end / each <= most) ?? end / most;
  const steps = measured.flatMap(({ from, to }) => {
    // A sliver at either end joins its neighbour, since one event would give it any height.
    const first = Math.ceil(from / width + 0.5);
    const inner = Array.from({ length: Math.floor(to / width - 0.5) - first + 1 }, (_, i) => (first + i) * width);
    return [from, ...inner].map((edge, i) => ({ from: edge, to: inner[i] ?? to, values: [0] }));
  });
  for (const { from, to, amount } of stretches) {
    for (const step of steps.filter((each) => each.from <= to && from < each.to)) {
      const part = to > from ? (Math.min(to, step.to) - Math.max(from, step.from)) / (to - from) : 1;
      step.values[0] += (amount * part) / (step.to - step.from);
    }
  }
  return steps.filter((step) => step.to > step.from);
}

/**
 * @param {Timeline} timeline
 * @param {number} wall The seconds that were measured.
 * @param {[number, number][]} gaps
 */
function rateCharts(timeline, wall, gaps) {
  const paused = timeline.pauses.map((spike) => ({
    from: Math.max(spike.at_ns - spike.total_ns, 0) / 1e9,
    to: spike.at_ns / 1e9,
    amount: spike.total_ns / 1e9,
  }));
  const allocated = timeline.heap.flatMap((point, i) =>
    i > 0 && typeof point.allocated_bytes === "number"
      ? [{ from: timeline.heap[i - 1].at_ns / 1e9, to: point.at_ns / 1e9, amount: point.allocated_bytes }]
      : [],
  );
  // Nothing is known of the time before the first collection, after the last, or across a gap in the log.
  /** @type {{from: number, to: number}[]} */
  const known = [];
  for (const { from, to } of allocated) {
    const last = known.at(-1);
    if (last?.to === from) last.to = to;
    else known.push({ from, to });
  }
  const end = Math.max(
    gaps.reduce((sum, [from, to]) => sum + to - from, wall),
    paused.at(-1)?.to ?? 0,
  );
  const logged = [0, ...gaps.map(([, to]) => to)].map((from, i) => ({ from, to: gaps[i]?.[0] ?? end }));
  const allocation = stepChart(
    {
      title: "Allocation rate",
      absence: "",
      series: [{ name: "Allocated", colour: COLOURS.green }],
      format: (value, brief) => `${size(value, brief)}/s`,
    },
    rateSteps(allocated, known),
  );
  allocation.options.labelsKMG2 = true;
  /** @type {Chart["format"]} */
  const format = (value, brief) => (brief ? percentTick(value) : percent(Math.min(value, 1)));
  return [
    stepChart(
      { title: "Time paused", absence: "", series: [{ name: "Paused", colour: COLOURS.blue }], format },
      rateSteps(paused, logged),
    ),
    allocation,
  ];
}

/**
 * @param {Run} run
 * @param {Labels} labels
 * @returns {Chart[]}
 */
function chartsOf(run, labels) {
  const timeline = run.timeline ?? { pauses: [], safepoints: [], stalls: [], heap: [], cpu_groups: [], cpu: [] };
  const stops = { name: "Whole stop", colour: COLOURS.orange, spikes: timeline.safepoints };
  const noStalls = run.stalls?.count === 0 ? "There were none." : "Only their sum was recorded.";
  const afterGc = { name: "After GC", colour: COLOURS.blue };
  const requests = { name: "Request", colour: COLOURS.grey, spikes: timeline.requests ?? [] };
  const held = [
    { name: "Stop", colour: COLOURS.orange, spikes: stops.spikes.length > 0 ? stops.spikes : timeline.pauses },
    { name: "Stall", colour: COLOURS.red, spikes: timeline.stalls },
  ].filter((series) => series.spikes.length > 0);
  /** @type {[number, number][]} */
  const gaps = (timeline.gaps ?? []).map((gap) => [gap.from_ns / 1e9, gap.to_ns / 1e9]);
  const ofTheProcess = [
    spanChart("Requests over the stops", "", requests.spikes.length > 0 ? [requests, ...held] : []),
    residentChart(run),
    cpuChart(run, timeline, labels),
  ];
  const ofCollections = [
    spanChart(
      "Pauses",
      run.pauses?.count === 0 ? "There were none." : "Not measured. It needs a log with time stamps, or a recording.",
      [
        ...(stops.spikes.length > 0 ? [stops] : []),
        { name: "GC pause", colour: COLOURS.blue, spikes: timeline.pauses },
      ],
    ),
    spanChart("Allocation stalls", run.stalls ? noStalls : "Not recorded. ZGC and libgcmeter report them.", [
      { name: "Stall", colour: COLOURS.red, spikes: timeline.stalls },
    ]),
    ...rateCharts(timeline, (run.wall_ns ?? 0) / 1e9, gaps),
    sizeChart(
      "Heap",
      "Not measured. It needs a collection in a log with time stamps, or in a recording.",
      [
        { name: "Before GC", colour: COLOURS.sky, of: (point) => point.before_bytes },
        { ...afterGc, of: (point) => point.after_bytes },
        { name: "Capacity", colour: COLOURS.grey, of: (point) => point.capacity_bytes },
      ],
      timeline.heap,
    ),
    sizeChart("Old generation", "", [{ ...afterGc, of: (point) => point.old_bytes }], timeline.heap),
    sizeChart("Metaspace", "", [{ ...afterGc, of: (point) => point.metaspace_bytes }], timeline.heap),
  ];
  return [...ofTheProcess, ...ofCollections.map((chart) => ({ ...chart, gaps }))];
}
