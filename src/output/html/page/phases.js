"use strict";
// The phase tree. Sorting orders the rows under each parent.

/** @typedef {{phase: Phase, children: PhaseNode[], open: boolean, isRest?: boolean}} PhaseNode */

/** @type {{title: string, value: (phase: Phase) => Amount, format: (value: Amount) => string}[]} */
const PHASE_COLUMNS = [
  { title: "Count", value: (phase) => phase.count || null, format: count },
  { title: "Net", value: (phase) => phase.total_ns, format: duration },
  { title: "Gross", value: (phase) => phase.gross_ns, format: duration },
  { title: "p99", value: (phase) => phase.p99_ns, format: duration },
  { title: "Max", value: (phase) => phase.max_ns, format: duration },
  { title: "Workers", value: (phase) => phase.worker_ns, format: duration },
  {
    title: "Balance",
    value: (phase) => (phase.per_worker?.max_ns ? phase.per_worker.mean_ns / phase.per_worker.max_ns : null),
    format: percent,
  },
];

/** @param {Phase[]} phases In tree order. */
function phaseTree(phases) {
  /** @type {PhaseNode[]} */
  const roots = [];
  /** @type {PhaseNode[]} */
  const ancestors = [];
  /** @type {PhaseNode[]} */
  const all = [];
  for (const phase of phases) {
    while (ancestors.length > 0 && ancestors[ancestors.length - 1].phase.path.length >= phase.path.length)
      ancestors.pop();
    const node = { phase, children: [], open: false };
    (ancestors.at(-1)?.children ?? roots).push(node);
    ancestors.push(node);
    all.push(node);
  }
  for (const { phase, children } of all) {
    if (phase.other_ns === null) continue;
    // G1's own "Other" is part of what the rows leave of their parent.
    const own = children.findIndex((child) => child.phase.path.at(-1) === "Other" && child.children.length === 0);
    const ownTime = own < 0 ? 0 : (children.splice(own, 1)[0].phase.total_ns ?? 0);
    const rest = {
      ...phase,
      path: [...phase.path, "(other)"],
      count: 0,
      total_ns: phase.other_ns + ownTime,
      gross_ns: null,
      max_ns: null,
      p99_ns: null,
      worker_ns: null,
    };
    children.push({ phase: rest, children: [], open: false, isRest: true });
  }
  for (const kind of ["pause", "concurrent"]) {
    const largest = roots
      .filter((node) => (node.phase.kind === "pause") === (kind === "pause"))
      .sort((a, b) => Number(b.phase.total_ns) - Number(a.phase.total_ns))[0];
    if (largest) largest.open = true;
  }
  return { roots, all };
}

/** @param {Run} run */
function phasesSection(run) {
  if (run.phases.length === 0)
    return section("phases", "Phases", card(absent("Not measured. They need a log or a recording.")));
  const { roots, all } = phaseTree(run.phases);
  const body = html("tbody");
  /** Column -1 is the name. Without a column, the order is the runtime's. @type {{column: Amount, sign: number}} */
  const order = { column: 1, sign: -1 };
  /** @type {(a: PhaseNode, b: PhaseNode) => number} */
  const compare = (a, b) => {
    if (order.column === null) return 0;
    if (order.column < 0) return order.sign * String(a.phase.path.at(-1)).localeCompare(String(b.phase.path.at(-1)));
    const { value } = PHASE_COLUMNS[order.column];
    return (
      order.sign *
      ((value(a.phase) ?? -1) - (value(b.phase) ?? -1) || Number(a.phase.worker_ns) - Number(b.phase.worker_ns))
    );
  };
  /** @param {PhaseNode[]} nodes @param {number} depth */
  const addRows = (nodes, depth) => {
    for (const node of [...nodes].sort((a, b) => Number(!!a.isRest) - Number(!!b.isRest) || compare(a, b))) {
      const { phase } = node;
      const text = html("span", { class: phase.per_worker ? "of-workers" : "" }, phase.path.at(-1));
      const position = body.children.length;
      const toggle = () => {
        node.open = !node.open;
        draw();
        body.children[position].querySelector("button")?.focus();
      };
      const name = html(
        "div",
        { class: "name", style: `margin-left:${Math.min(depth, 12) * 1.1}em` },
        node.children.length > 0
          ? button(text, toggle, { class: "branch", "aria-expanded": String(node.open) })
          : html("span", { class: "leaf" }, text),
        depth === 0 && html("span", { class: "tag" }, phase.kind),
      );
      body.append(
        row([name, ...PHASE_COLUMNS.map(({ value, format }) => (value(phase) === null ? "" : format(value(phase))))]),
      );
      if (node.open) addRows(node.children, depth + 1);
    }
  };
  const headings = ["Phase", ...PHASE_COLUMNS.map((column) => column.title)].map((title, i) =>
    html(
      "th",
      { scope: "col" },
      button(title, () => {
        order.sign = order.column === i - 1 ? -order.sign : i === 0 ? 1 : -1;
        order.column = i - 1;
        draw();
      }),
    ),
  );
  const draw = () => {
    body.replaceChildren();
    addRows(roots, 0);
    headings.forEach((heading, i) =>
      heading.setAttribute("aria-sort", order.column !== i - 1 ? "none" : order.sign > 0 ? "ascending" : "descending"),
    );
  };
  /** @param {boolean} open */
  const setAll = (open) => {
    for (const node of all) node.open = open;
    draw();
  };
  const unsort = () => {
    order.column = null;
    draw();
  };
  draw();
  return section(
    "phases",
    "Phases",
    card(
      div(
        "controls",
        html("span"),
        button("Expand all", () => setAll(true), { id: "expand" }),
        button("Collapse all", () => setAll(false)),
        button("Runtime\u2019s order", unsort),
      ),
      scrolling(html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body)),
      html(
        "p",
        { class: "muted hint" },
        "Gross includes reaching and leaving the safepoint. Rows in italics are parts of the workers\u2019 summed time, and balance is the mean worker against the slowest.",
      ),
    ),
  );
}
