"use strict";
// The page of `tune`, `size` and `diff`: a verdict, charts and tables.

/** @param {SheetChart} chart */
function sheetChart(chart) {
  const all = chart.series.flatMap((series) => series.points);
  const [xFormat, yFormat] = [formatOf(chart.across), formatOf(chart.up)];
  const xs = all.map((point) => point.x);
  const across = chart.log
    ? logAxis(Math.min(...xs) / 1.15, Math.max(...xs) * 1.15, xFormat.tick)
    : axisOf(Math.max(...xs), xFormat);
  if (chart.log) {
    const first = Math.ceil(Math.log2(across.from));
    const doublings = Array.from({ length: Math.log2(across.to) - first + 1 }, (_, i) => 2 ** (first + i));
    across.ticks = doublings.length > 1 ? doublings : [...new Set(xs)].sort((a, b) => a - b);
  }
  const { element, x, y } = plot(chart.title, across, axisOf(Math.max(...all.map((point) => point.y)), yFormat), 70);
  const colours = coloursOf(chart.series.map((series) => series.name));
  /**
   * Crosses at one heap are stacked, so that none hides another.
   * @param {number} index Of a series.
   * @param {number} heap
   */
  const failuresBelow = (index, heap) =>
    chart.series.slice(0, index).filter(({ points }) => points.some((each) => each.failed && each.x === heap)).length;
  const entries = chart.series.map(({ name, points }, i) => {
    const colour = colours[i];
    const dots = points.map((point) => ({
      ...point,
      x: x(point.x),
      y: point.failed ? y(0) - 9 * failuresBelow(i, point.x) : y(point.y),
      title: `${name} at ${xFormat.tick(point.x)}: ${point.failed ? "failed" : yFormat.text(point.y)}${point.marked ? ", recommended" : ""}`,
    }));
    element.append(
      ...curve(
        dots.filter((dot) => !dot.failed),
        colour,
        1.5,
        points.length > 40 ? 1.5 : 3.5,
      ),
    );
    for (const { x: cx, y: cy, marked, label, failed, title } of dots) {
      const cross = `M${cx - 4},${cy - 4}l8,8m0,-8l-8,8`;
      fill(element, {}, [
        failed &&
          svg("path", { d: cross, stroke: colour, "stroke-width": 2, class: "failed" }, svg("title", {}, title)),
        marked &&
          svg("circle", { cx, cy, r: 8, fill: "none", stroke: COLOURS.red, "stroke-width": 2, class: "marked" }),
        label !== "" &&
          svg("text", { x: cx, y: cy < 30 ? cy + 20 : cy - 12, "text-anchor": "middle", class: "label" }, label),
      ]);
    }
    return { name, colour };
  });
  const signs = [
    chart.axes,
    all.some((point) => point.marked) && "The ring marks what is recommended.",
    all.some((point) => point.failed) && "A cross marks a heap in which a run failed.",
  ].filter(Boolean);
  return chartFigure(chart.title, key(entries), element, signs.length > 0 && muted(signs.join(" ")));
}

/** @param {SheetData} data */
function drawSheet(data) {
  const charts = data.charts.filter((chart) => chart.series.some((series) => series.points.length > 0));
  const tables = data.tables.map(({ rows: [headings, ...rows], sentences }, i) =>
    section(
      `table-${i}`,
      headings[0],
      card(table(["", ...headings.slice(1)], rows), ...sentences.map((sentence) => muted(sentence))),
    ),
  );
  showPage(
    pageHeader(data.command, ""),
    html(
      "div",
      { id: "verdict", class: "card verdict" },
      ...data.verdict.map((sentence) => html("p", {}, sentence)),
      lineToPaste(data.paste),
    ),
    ...tables.slice(0, 1),
    data.manifest !== "" && card(html("pre", { id: "manifest" }, data.manifest)),
    charts.length > 0 && section("charts", "Charts", div("pair wide", ...charts.map(sheetChart))),
    ...tables.slice(1),
    notesList(data.notes),
  );
}

drawSheet(/** @type {SheetData} */ (pageData()));
