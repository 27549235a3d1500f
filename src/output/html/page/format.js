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

/** @param {Amount | undefined} ns */
function duration(ns, brief = false) {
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
 * A position in a run, such as "12.5 s" or "1:02:03".
 * @param {number} seconds
 */
function moment(seconds) {
  if (seconds < 600) return `${Number(seconds.toFixed(4))}\u00a0s`;
  const ms = Math.round(seconds * 1000);
  const clock = new Date(ms % 3600000)
    .toISOString()
    .slice(14, 23)
    .replace(/\.?0{3}$/, "");
  return `${Math.floor(ms / 3600000)}:${clock}`;
}
