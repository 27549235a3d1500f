"use strict";
// The page of `tune`, `size` and `diff`: a verdict, charts and tables.

/** @param {string} unit */
function formatOf(unit) {
  /** @type {Record<string, (value: number) => string>} */
  const formats = {
    ns: (value) => (value ? duration(value) : "0"),
    bytes: (value) => size(value, true),
    share: (value) => percent(value),
    bytes_per_second: (value) => `${size(value, true)}/s`,
  };
  return formats[unit] ?? String;
}

/** @param {SheetChart} chart */
function sheetChart(chart) {
  const { blue, orange, green, purple, sky, yellow, red, grey } = COLOURS;
  const palette = [blue, orange, green, purple, sky, yellow, red, grey];
  const all = chart.series.flatMap((series) => series.points);
  const [xText, yText] = [formatOf(chart.across), formatOf(chart.up)];
  const xs = all.map((point) => point.x);
  const across = chart.log
    ? logAxis(Math.min(...xs) / 1.15, Math.max(...xs) * 1.15, xText)
    : linearAxis(Math.max(...xs), xText);
  if (chart.log) {
    const first = Math.ceil(Math.log2(across.from));
    const doublings = Array.from({ length: Math.log2(across.to) - first + 1 }, (_, i) => 2 ** (first + i));
    if (doublings.length > 1) across.ticks = doublings;
  }
  const { element, x, y } = plot(chart.title, across, linearAxis(Math.max(...all.map((point) => point.y)), yText), 70);
  const entries = chart.series.map(({ name, points }, i) => {
    const colour = palette[i % palette.length];
    const dots = points.map((point) => ({
      x: x(point.x),
      y: y(point.y),
      title: `${name} at ${xText(point.x)}: ${yText(point.y)}${point.marked ? ", recommended" : ""}${point.present ? ", now" : ""}`,
    }));
    element.append(...curve(dots, colour, 1.5, points.length > 40 ? 1.5 : 3.5));
    for (const { x: cx, y: cy } of dots.filter((_, at) => points[at].marked))
      element.append(svg("circle", { cx, cy, r: 8, fill: "none", stroke: red, "stroke-width": 2, class: "marked" }));
    for (const { x: left, y: top } of dots.filter((_, at) => points[at].present))
      element.append(svg("text", { x: left, y: top - 12, "text-anchor": "middle", class: "present" }, "now"));
    return { name, colour };
  });
  return chartFigure(chart.title, key(entries), element);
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
