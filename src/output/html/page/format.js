"use strict";
// Numbers as text. A figure that is unknown is a dash.

const DASH = "\u2013";

/** @param {number} value */
function threeDigits(value) {
  return value.toFixed(value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
}

/**
 * @param {Amount | undefined} value
 * @param {number} step From each unit to the next.
 * @param {string[]} units Smallest first.
 * @param {boolean} brief Without trailing zeros, for an axis.
 */
function scaled(value, step, units, brief) {
  if (value === null || value === undefined) return DASH;
  if (value === 0) return "0";
  const power = units.slice(1).filter((_, i) => value >= step ** (i + 1) * 0.9995).length;
  const digits = power === 0 ? value.toFixed(0) : threeDigits(value / step ** power);
  return `${brief ? Number(digits) : digits}\u00a0${units[power]}`;
}

/**
 * The largest so many of days, hours, minutes and seconds, as the text of a report has them: "2d 7h".
 * @param {number} seconds
 * @param {number} most
 */
function inWholeUnits(seconds, most) {
  const amounts = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  const parts = [...amounts, Number((seconds % 60).toFixed(3))].map((amount, i) => amount && `${amount}${"dhms"[i]}`);
  const first = parts.findIndex(Boolean);
  return parts
    .slice(first, first + most)
    .filter(Boolean)
    .join("\u00a0");
}

/** @param {Amount | undefined} ns */
function duration(ns, brief = false) {
  if (typeof ns === "number" && ns >= 600e9) return inWholeUnits(Math.floor(ns / 1e9), 2);
  return scaled(ns, 1000, ["ns", "\u00b5s", "ms", "s"], brief);
}

/** @param {Amount | undefined} bytes */
function size(bytes, brief = false) {
  return scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB"], brief);
}

/**
 * @param {Amount | undefined} part
 * @param {Amount | undefined} whole
 */
function percent(part, whole = 1) {
  if (part === null || part === undefined || !whole) return DASH;
  const value = (100 * part) / whole;
  return value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(value > 0 && value < 9.95 ? 1 : 0)}%`;
}

/** @param {Amount} number */
function count(number) {
  return number === null ? DASH : number.toLocaleString("en-US");
}

/**
 * A position in a run, such as "12.5 s" or "1h 2m 3s".
 * @param {number} seconds
 */
function moment(seconds) {
  return seconds < 600 ? `${Number(seconds.toFixed(4))}\u00a0s` : inWholeUnits(Math.round(seconds * 1000) / 1000, 4);
}

/** @param {number} share An axis needs the digits that tell its ticks apart. */
function percentTick(share) {
  return `${Number((100 * share).toPrecision(3))}%`;
}

/**
 * How a metric of that unit is written, and the step from each of its units to the next.
 * @param {string} unit
 * @returns {{text: (value: number) => string, tick: (value: number) => string, step: number}}
 */
function formatOf(unit) {
  if (unit === "ns") return { text: duration, tick: (value) => duration(value, true), step: 1000 };
  if (unit === "share") return { text: percent, tick: percentTick, step: 1000 };
  const suffix = unit.endsWith("per_second") ? "/s" : "";
  if (unit.startsWith("bytes"))
    return { text: (value) => size(value) + suffix, tick: (value) => size(value, true) + suffix, step: 1024 };
  /** @param {number} value */
  const text = (value) => count(Number(value.toPrecision(4))) + suffix;
  return { text, tick: text, step: 1000 };
}
