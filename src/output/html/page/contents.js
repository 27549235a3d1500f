"use strict";
// What fills the heap: the holders, the dominator tree and the classes.

/** @param {string[]} path */
function pathList(path) {
  return html("ol", { class: "path" }, ...path.map((step) => html("li", {}, html("code", {}, step))));
}

/**
 * @typedef {object} TreeNode
 * @property {Dominated} row
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children
 */

/**
 * @param {Dominated[]} rows
 * @param {number} reachable
 */
function treeOf(rows, reachable) {
  const all = { class: "All that is reachable", depth: -1, count: 0, retained_bytes: reachable };
  /** @type {TreeNode} */
  const root = { row: all, parent: null, children: [] };
  let last = root;
  for (const row of rows) {
    while (last.parent && last.row.depth >= row.depth) last = last.parent;
    /** @type {TreeNode} */
    const node = { row, parent: last, children: [] };
    last.children.push(node);
    last = node;
  }
  return root;
}

/**
 * An icicle: each box lies under the one that keeps it, and is as wide as what it retains. A click opens it.
 * @param {TreeNode} root
 */
function icicle(root) {
  const levels = 12;
  const colours = [COLOURS.sky, COLOURS.orange, "#7fd1b9", COLOURS.yellow, "#e0b0cf"];
  const element = html("div", { id: "icicle" });
  /** @param {Dominated} row */
  const label = (row) =>
    `${row.count > 1 ? `${count(row.count)} \u00d7 ` : ""}${row.class}: ${size(row.retained_bytes)}`;
  /**
   * @param {TreeNode} node
   * @param {number} level
   * @param {number} whole The bytes of the full width.
   * @returns {HTMLElement}
   */
  const box = (node, level, whole) => {
    const text = label(node.row);
    const own = button(text.replace(/\b(?:[a-z]\w*\.)+(?=[A-Z])/, ""), () => open(node), { title: text });
    own.style.background = colours[node.row.class.length % colours.length];
    const shown = level < levels ? node.children.filter((child) => child.row.retained_bytes > whole / 300) : [];
    const below = shown.map((child) => {
      const part = box(child, level + 1, whole);
      part.style.width = `${(100 * child.row.retained_bytes) / node.row.retained_bytes}%`;
      return part;
    });
    return div("box", own, div("below", ...below));
  };
  /** @param {TreeNode} node */
  const open = (node) => {
    const { parent } = node;
    element.replaceChildren(
      ...(parent ? [button(`\u2191 Back to ${label(parent.row)}`, () => open(parent), { class: "back" })] : []),
      box(node, 0, node.row.retained_bytes),
    );
    element.querySelector("button")?.focus({ preventScroll: true });
  };
  element.append(box(root, 0, root.row.retained_bytes));
  return element;
}

/** @param {ClassSize[]} classes */
function classTable(classes) {
  const most = 100;
  const hasGrowth = classes.some((each) => each.growth_bytes !== null);
  /** @type {[string, (a: ClassSize, b: ClassSize) => number][]} */
  const columns = [
    ["Class", (a, b) => a.class.localeCompare(b.class)],
    ["Count", (a, b) => b.count - a.count],
    ["Size", (a, b) => b.bytes - a.bytes],
    ["Growth", (a, b) => (b.growth_bytes ?? 0) - (a.growth_bytes ?? 0)],
  ];
  columns.length = hasGrowth ? 4 : 3;
  const place = html("div", { id: "classes" });
  const filter = html("input", { type: "search", placeholder: "Find a class", "aria-label": "Find a class" });
  let order = columns.length - 1;
  /** @param {Amount} bytes */
  const growth = (bytes) => (bytes === null ? size(bytes) : `${bytes < 0 ? "-" : "+"}${size(Math.abs(bytes))}`);
  const draw = () => {
    const found = classes.filter((each) => each.class.toLowerCase().includes(filter.value.toLowerCase()));
    const rows = found
      .sort(columns[order][1])
      .slice(0, most)
      .map((each) =>
        [each.class, count(each.count), size(each.bytes), growth(each.growth_bytes)].slice(0, columns.length),
      );
    const list = table(
      columns.map(() => ""),
      rows,
    );
    list.querySelectorAll("thead th").forEach((heading, i) => {
      const sort = () => {
        order = i;
        draw();
        place.querySelectorAll("button")[i].focus();
      };
      heading.append(button(`${columns[i][0]}${i === order ? " \u25be" : ""}`, sort));
    });
    place.replaceChildren(
      list,
      ...(found.length > most ? [muted(`The first ${most} of ${count(found.length)}.`)] : []),
    );
  };
  filter.addEventListener("input", draw);
  draw();
  return card(filter, place);
}

/** @param {Run} run */
function contentsSection(run) {
  const contents = run.heap_contents;
  const chains = (run.leak_paths ?? []).map(({ path, samples }) =>
    card(html("p", {}, `${count(samples)} sampled objects are kept through:`), pathList(path)),
  );
  if (!contents) return chains.length > 0 && section("contents", "What fills the heap", ...chains);
  const holders = contents.holders.slice(0, 5).map((holder) => {
    const what = `${holder.count > 1 ? `${count(holder.count)} \u00d7 ` : ""}${holder.class}`;
    const elements = holder.element_class && ` It has ${count(holder.elements)} ${holder.element_class}.`;
    const share = percent(holder.retained_bytes, contents.reachable_bytes);
    return card(
      html("p", {}, `${what} keeps ${size(holder.retained_bytes)}, or ${share}.${elements}`),
      pathList(holder.path),
    );
  });
  const failed = contents.failed_thread;
  return section(
    "contents",
    "What fills the heap",
    card(html("p", {}, ...prose(contents.text))),
    ...holders,
    ...chains,
    contents.tree &&
      card(
        muted("Each box keeps those under it, and is as wide as what would be freed with it. Choose one to open it."),
        icicle(treeOf(contents.tree, contents.reachable_bytes ?? contents.bytes)),
      ),
    failed && card(html("p", {}, `The thread "${failed.name}" got the OutOfMemoryError in:`), pathList(failed.stack)),
    classTable(contents.classes),
  );
}
