"use strict";
// How long pauses were, and how much of any window they left to the application.

/** @param {Run} run */
function histogram(run) {
  const bins = run.pause_histogram;
  if (bins.length === 0)
    return absent(
      run.pauses?.count === 0
        ? "There were no pauses."
        : "Not measured. It needs single pauses, from a log or a recording.",
    );
  /** @param {number} ns */
  const positive = (ns) => Math.max(ns, 500);
  const most = Math.max(...bins.map((bin) => bin.count));
  // On a linear scale a million short pauses would hide the one long one.
  const up = most > 200 ? { ...logAxis(1, most * 1.5, count), from: 0.5 } : linearAxis(most, count, 1);
  const across = logAxis(positive(bins[0].from_ns) / 1.2, positive(bins[bins.length - 1].to_ns) * 1.2, (ns) =>
    duration(ns, true),
  );
  const { element, x, y } = plot("Number of pauses by length", across, up);
  for (const bin of bins) {
    const left = x(positive(bin.from_ns));
    element.append(
      svg(
        "rect",
        {
          x: left,
          width: Math.max(x(positive(bin.to_ns)) - left - 1, 1),
          y: y(bin.count),
          height: Math.max(y(up.from) - y(bin.count), 0),
          fill: COLOURS.blue,
        },
        svg("title", {}, `${count(bin.count)} from ${duration(bin.from_ns)} to ${duration(bin.to_ns)}`),
      ),
    );
  }
  return element;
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
  element.append(
    svg("polyline", {
      points: points.map((point) => `${x(point.window_ns)},${y(point.minimum)}`).join(" "),
      fill: "none",
      stroke: COLOURS.green,
      "stroke-width": 2,
    }),
  );
  for (const point of points) {
    element.append(
      svg(
        "circle",
        { cx: x(point.window_ns), cy: y(point.minimum), r: 3.5, fill: COLOURS.green },
        svg("title", {}, `${percent(point.minimum)} of the worst ${duration(point.window_ns, true)}`),
      ),
    );
  }
  return element;
}

/** @param {Run} run */
function distributionSection(run) {
  return section(
    "distribution",
    "Pause lengths",
    html(
      "div",
      { class: "pair" },
      html(
        "figure",
        { class: "card" },
        html("h3", {}, "Distribution"),
        html("p", { class: "muted" }, "How many pauses had each length."),
        histogram(run),
      ),
      html(
        "figure",
        { class: "card" },
        html("h3", {}, "Minimum mutator utilisation"),
        html("p", { class: "muted" }, "The application\u2019s share of the worst window of each length."),
        utilisationCurve(run),
      ),
    ),
  );
}
