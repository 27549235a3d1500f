"use strict";
// Who allocates, as a flame graph and in tables, and whose objects stay.

/**
 * Callers are above the methods that they call. A click on a box widens it to the whole.
 * @param {NonNullable<Run["allocation_tree"]>} tree
 * @param {number} total
 */
function flameGraph(tree, total) {
  const rowHeight = 19;
  const next = [0];
  const boxes = [{ method: "All", depth: -1, bytes: total }, ...tree].map(({ method, depth, bytes }) => {
    const start = next[depth + 1] ?? 0;
    next.length = Math.min(depth + 2, 200);
    next.splice(depth + 1, 1, start + bytes, start);
    return { method, bytes, start, row: depth + 1 };
  });
  const readout = html("span", { class: "readout", "aria-live": "polite" });
  const area = div("flames");

  /** @param {(typeof boxes)[0]} widest */
  const draw = (widest) => {
    const shown = boxes.filter(
      (box) => box.start < widest.start + widest.bytes && box.start + box.bytes > widest.start,
    );
    const buttons = shown.map((box) => {
      const left = Math.max((box.start - widest.start) / widest.bytes, 0);
      const width = Math.min(box.bytes / widest.bytes, 1);
      const words = `${box.method}: ${size(box.bytes)}, ${percent(box.bytes, total)}`;
      const isOwn = box.row > 0 && !/^(javax?|jdk|sun|com\.sun)\./.test(box.method);
      const widen = () => {
        draw(box).at(0)?.focus();
        readout.textContent = words;
      };
      const element = button(box.method.split(".").slice(-2).join("."), widen, {
        class: isOwn ? "own" : "",
        title: words,
        "aria-label": words,
        style: `left:${100 * left}%;width:${100 * width}%;top:${box.row * rowHeight}px`,
      });
      for (const event of ["pointerenter", "focus"])
        element.addEventListener(event, () => (readout.textContent = words));
      return element;
    });
    area.style.height = `${rowHeight * (1 + Math.max(...shown.map((box) => box.row)))}px`;
    area.replaceChildren(...buttons);
    return buttons.filter((_, i) => shown[i] === widest);
  };
  draw(boxes[0]);
  const colours = [
    { name: "Outside the JDK", colour: "#f3c568" },
    { name: "In the JDK", colour: "#c3d3e2" },
  ];
  return chartFigure("Allocation by stack", key(colours), readout, area);
}

/** @param {Run} run */
function allocationSection(run) {
  const sites = run.allocation_sites ?? [];
  const total = sites.reduce((sum, site) => sum + site.bytes, 0);
  /** @param {number} bytes */
  const amounts = (bytes) => [size(bytes), percent(bytes, total)];
  /** @type {[string[], Child[][]][]} */
  const tables = [
    [
      ["Allocated by", "Class", "Sampled", "Share"],
      sites.map((site) => [site.method, site.class, ...amounts(site.bytes)]),
    ],
    [["Class", "Sampled", "Share"], (run.allocation_classes ?? []).map((each) => [each.class, ...amounts(each.bytes)])],
    [
      ["Still alive, allocated by", "Class", "Samples", "Spread over the run"],
      (run.leak_suspects ?? []).map((each) => [each.method, each.class, count(each.samples), percent(each.spread)]),
    ],
    [["System.gc() called by", "Calls"], (run.system_gc_callers ?? []).map((each) => [each.name, count(each.count)])],
  ];
  const cards = tables
    .filter(([, rows]) => rows.length > 0)
    .map(([headings, rows]) => card(table(headings, rows.slice(0, 12))));
  const flames = run.allocation_tree && total > 0 && flameGraph(run.allocation_tree, total);
  return cards.length > 0 && section("allocation", "Who allocates", div("stack", flames, ...cards));
}
