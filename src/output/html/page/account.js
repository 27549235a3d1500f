"use strict";
// The account of all stopped time, on its two axes.

/**
 * @param {string} heading
 * @param {CostRow[]} rows
 * @param {Map<string, string>} titles
 * @param {number} stopped
 * @param {Amount} wall
 */
function accountAxis(heading, rows, titles, stopped, wall) {
  const { grey, ...others } = COLOURS;
  const colours = Object.values(others);
  // Rows past the last colour are too small to see in the bar.
  const parts = rows.map(({ name, ns }, i) => ({
    name: titles.get(name) ?? name,
    colour: name === "unknown" ? grey : (colours[i] ?? grey),
    ns,
  }));
  return card(
    stackedBar(parts, stopped),
    table(
      [heading, "Time", "Of all stops", "Of the run"],
      parts.map(({ name, colour, ns }) => [
        swatch(name, colour),
        duration(ns),
        percent(ns, stopped),
        percent(ns, wall),
      ]),
    ),
  );
}

/**
 * @param {Run} run
 * @param {Labels} labels
 * @param {Amount} wall Null where the stops of several processes may overlap.
 */
function accountSection(run, labels, wall) {
  if (!run.costs?.stopped_ns) return null;
  const { by_reason: reasons, by_work: work, stopped_ns: stopped } = run.costs;
  return section(
    "account",
    "All stopped time",
    accountAxis("Why it stopped", reasons, labels.reasons, stopped, wall),
    accountAxis("Where the time went", work, labels.work, stopped, wall),
  );
}
