"use strict";
// Builds the page. Text only ever enters it as text nodes and attribute values.

/** Okabe and Ito's, which colour-blind readers can tell apart, in either theme. */
const COLOURS = {
  blue: "#2b83c6",
  orange: "#e69f00",
  green: "#009e73",
  red: "#d55e00",
  purple: "#cc79a7",
  sky: "#7cc6ee",
  yellow: "#ece45c",
  grey: "#9aa3ad",
};

/**
 * A colour for each name. One that names a collector gets the same on every page, unless that is taken.
 * @param {string[]} names
 */
function coloursOf(names) {
  const { blue, orange, green, purple, sky, red, yellow, grey } = COLOURS;
  /** @type {[RegExp, string][]} */
  const own = [
    [/G1/i, blue],
    [/parallel/i, orange],
    [/serial/i, green],
    [/\bZ(GC)?\b|UseZGC/i, purple],
    [/shenandoah/i, sky],
    [/^As given$/, grey],
  ];
  const wanted = names.map((name) => own.find(([pattern]) => pattern.test(name))?.[1]);
  const palette = [blue, orange, green, purple, sky, red, yellow, grey];
  const free = [...palette.filter((colour) => !wanted.includes(colour)), ...palette];
  let next = 0;
  return wanted.map((colour, i) => (colour && wanted.indexOf(colour) === i ? colour : free[next++ % free.length]));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Child} label
 * @param {() => void} action
 * @param {Record<string, string | number>} attributes
 */
function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
function section(id, title, ...children) {
  return html("section", { id }, html("h2", {}, title), ...children);
}

/**
 * @param {string} classes
 * @param {Child[]} children
 */
function div(classes, ...children) {
  return html("div", { class: classes }, ...children);
}

/** @param {Child[]} children */
function card(...children) {
  return div("card", ...children);
}

/** @param {string} text */
function muted(text) {
  return html("p", { class: "muted" }, text);
}

/** @param {string} text */
function absent(text) {
  return html("p", { class: "absent" }, text);
}

/**
 * @param {string[]} headings The first is of a column of names, and the others of figures.
 * @param {Child[][]} rows
 */
function table(headings, rows) {
  const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)));
  return scrolling(html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows.map(row))));
}

/** @param {HTMLElement} wide It gets a sign that it scrolls, for as long as it does not fit. */
function scrolling(wide) {
  const sign = html("p", { class: "muted sideways", hidden: "" }, "Scroll sideways for more columns \u2192");
  const frame = div("scroll", wide);
  const observer = new ResizeObserver(() => {
    sign.hidden = frame.scrollWidth <= frame.clientWidth + 1;
    frame.tabIndex = sign.hidden ? -1 : 0;
  });
  for (const each of [frame, wide]) observer.observe(each);
  return div("", sign, frame);
}

/** @param {Child[]} cells */
function row(cells) {
  return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
}

/**
 * @param {string} name
 * @param {string} colour
 */
function swatch(name, colour) {
  return html("span", { class: "swatch" }, html("i", { style: `background:${colour}` }), name);
}

/** @param {{name: string, colour: string}[]} entries */
function key(entries) {
  return div("key", ...entries.map((entry) => swatch(entry.name, entry.colour)));
}

/**
 * Parts of a whole, side by side.
 * @param {{name: string, colour: string, ns: number}[]} parts
 * @param {number} whole
 * @param {(amount: number) => string} format For amounts that are not times.
 */
function stackedBar(parts, whole, format = duration) {
  const described = parts.map((part) => `${part.name}: ${format(part.ns)}`);
  const pieces = parts.map((part, i) =>
    html("i", { style: `width:${(100 * part.ns) / (whole || 1)}%;background:${part.colour}`, title: described[i] }),
  );
  return html("div", { class: "bar", role: "img", "aria-label": described.join(", ") }, ...pieces);
}

/**
 * The reader's choices are kept in the page's address, so a reload or a link has them too.
 * @param {string} name
 */
function remembered(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name);
}

/**
 * @param {string} name
 * @param {string | number} value
 */
function remember(name, value) {
  const choices = new URLSearchParams(location.hash.slice(1));
  choices.set(name, String(value));
  history.replaceState(null, "", `#${choices}`);
}

/** @param {string} text Its options, and its commands in backquotes, are set as code. */
function prose(text) {
  const parts = text.split(/(`[^`]+`|(?<=^|\s)-X[^\s]*[^\s.,;])/);
  return parts.map((part, i) => (i % 2 ? html("code", {}, part.replaceAll("`", "")) : part));
}

/** @param {(string | false | 0 | undefined)[]} notes */
function notesList(notes) {
  const items = notes.map((note) => (note ? html("li", {}, ...prose(note)) : null));
  return items.length > 0 && section("notes", "Notes", html("ul", { class: "card" }, ...items));
}

/**
 * @param {string} title
 * @param {string} details
 * @param {Child[]} controls
 */
function pageHeader(title, details, ...controls) {
  const root = document.documentElement;
  const toggleTheme = () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = isDark ? "light" : "dark";
    remember("theme", root.dataset.theme);
  };
  const theme = remembered("theme");
  if (theme === "light" || theme === "dark") root.dataset.theme = theme;
  return html(
    "header",
    {},
    html("div", {}, html("p", { class: "brand" }, "gcmeter"), html("h1", {}, title), muted(details)),
    div("controls", ...controls, button("Light or dark", toggleTheme, { id: "theme" })),
  );
}

/** @param {Child[]} children They take the place of what the page showed before. */
function showPage(...children) {
  document.querySelector("main")?.remove();
  document.body.append(html("main", {}, ...children));
}

/**
 * @param {string} options
 * @returns {Child}
 */
function lineToPaste(options) {
  if (options === "") return false;
  const line = html("pre", { class: "paste", tabindex: 0 }, html("code", {}, options));
  const select = () => getSelection()?.selectAllChildren(line);
  line.addEventListener("focus", select);
  const copy = button(
    "Copy",
    () => {
      select();
      // A page that is served without TLS has no clipboard, and the selection then waits for the keys.
      const copied = navigator.clipboard?.writeText(options) ?? Promise.reject(new Error());
      copied.then(
        () => (copy.textContent = "Copied"),
        () => (copy.textContent = "Press Ctrl-C"),
      );
    },
    { class: "copy", "aria-live": "polite" },
  );
  return div("to-paste", line, copy);
}

/** @returns {unknown} */
function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}
