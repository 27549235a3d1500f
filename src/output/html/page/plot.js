"use strict";
// Small charts that do not zoom, in SVG.

/**
 * @typedef {object} Axis
 * @property {number} from
 * @property {number} to
 * @property {number[]} ticks
 * @property {(value: number) => string} label
 * @property {boolean} [log]
 */

/**
 * From zero to a round number at or above `most`.
 * @param {number} most
 * @param {(value: number) => string} label
 * @returns {Axis}
 */
function linearAxis(most, label, leastStep = 0) {
  const power = 10 ** Math.floor(Math.log10((most || 1) / 4));
  const step = Math.max(leastStep, power * ([1, 2, 5].find((factor) => most / (factor * power) <= 5) ?? 10));
  const steps = Math.max(1, Math.ceil(most / step));
  return { from: 0, to: steps * step, ticks: Array.from({ length: steps + 1 }, (_, i) => i * step), label };
}

/**
 * The same, with ticks that are round in the unit in which they are written, such as MiB.
 * @param {number} most
 * @param {ReturnType<typeof formatOf>} format
 * @returns {Axis}
 */
function axisOf(most, { tick, step }) {
  const unit = step ** Math.max(Math.floor(Math.log(most || 1) / Math.log(step)), 0);
  // Parts of a GiB are written as MiB, so only halves are round.
  const axis = linearAxis(most / unit, tick, step === 1024 ? 0.5 : 0);
  return { ...axis, to: axis.to * unit, ticks: axis.ticks.map((value) => value * unit) };
}

/**
 * @param {number} from
 * @param {number} to
 * @param {(value: number) => string} label
 * @returns {Axis}
 */
function logAxis(from, to, label) {
  const factors = to / from > 300 ? [1] : to / from > 4 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 7];
  const ticks = [];
  for (let power = 10 ** Math.floor(Math.log10(from)); power <= to; power *= 10)
    ticks.push(...factors.map((factor) => factor * power));
  const inside = ticks.filter((tick) => tick >= from && tick <= to);
  return { from, to, ticks: inside.length > 0 ? inside : [from], label, log: true };
}

/**
 * Axes and a grid. `x` and `y` place a value on them.
 * @param {string} description
 * @param {Axis} across
 * @param {Axis} up
 */
function plot(description, across, up, left = 58) {
  // On a narrow screen it is drawn narrow, so that its text keeps its size.
  const width = Math.min(480, Math.max(innerWidth - 62, 240));
  const [height, right, top, bottom] = [220, 24, 10, 26];
  /** @type {(axis: Axis, value: number) => number} */
  const share = (axis, value) =>
    axis.log
      ? Math.log(value / axis.from) / Math.log(axis.to / axis.from)
      : (value - axis.from) / (axis.to - axis.from);
  /** @param {number} value */
  const x = (value) => left + share(across, value) * (width - left - right);
  /** @param {number} value */
  const y = (value) => height - bottom - share(up, value) * (height - top - bottom);
  const element = svg("svg", {
    viewBox: `0 0 ${width} ${height}`,
    class: "plot",
    role: "img",
    "aria-label": description,
  });
  for (const tick of up.ticks) {
    element.append(
      svg("line", { x1: left, x2: width - right, y1: y(tick), y2: y(tick), class: "grid" }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, up.label(tick)),
    );
  }
  const every = Math.ceil((across.ticks.length * 46) / (width - left));
  for (const tick of across.ticks.filter((_, i) => i % every === 0)) {
    element.append(
      svg("line", { x1: x(tick), x2: x(tick), y1: top, y2: height - bottom, class: "grid" }),
      svg("text", { x: x(tick), y: height - 8, "text-anchor": "middle" }, across.label(tick)),
    );
  }
  return { element, x, y };
}

/**
 * A line through points, with a dot on each.
 * @param {{x: number, y: number, title: string}[]} points In the coordinates of the plot.
 * @param {string} colour
 */
function curve(points, colour, width = 1.5, radius = 3.5) {
  const path = points.map(({ x, y }) => `${x},${y}`).join(" ");
  return [
    svg("polyline", { points: path, fill: "none", stroke: colour, "stroke-width": width }),
    ...points.map(({ x, y, title }) =>
      svg("circle", { cx: x, cy: y, r: radius, fill: colour }, svg("title", {}, title)),
    ),
  ];
}
