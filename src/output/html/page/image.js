"use strict";
// Saves a chart as a PNG file, as it stands on the screen.

/** @param {SVGSVGElement} drawing */
async function pictureOf(drawing) {
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  const originals = drawing.querySelectorAll("*");
  // A picture of its own has no style sheet.
  copy.querySelectorAll("*").forEach((part, i) => {
    const style = getComputedStyle(originals[i]);
    const names = ["fill", "stroke", "opacity", "font-size", "font-family"];
    part.setAttribute("style", names.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"));
  });
  const { width, height } = drawing.getBoundingClientRect();
  fill(copy, { width, height }, []);
  const picture = new Image();
  picture.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await picture.decode();
  return picture;
}

/**
 * @param {CanvasRenderingContext2D} context In the coordinates of the window.
 * @param {Element} element
 */
async function paint(context, element) {
  const box = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  if (style.display === "none" || element.matches(".save, .cursor, .readout")) return;
  context.fillStyle = style.backgroundColor;
  context.fillRect(box.x, box.y, box.width, box.height);
  if (element instanceof HTMLCanvasElement || element instanceof SVGSVGElement) {
    const picture = element instanceof SVGSVGElement ? await pictureOf(element) : element;
    return context.drawImage(picture, box.x, box.y, box.width, box.height);
  }
  context.save();
  if (style.overflow === "hidden") {
    context.beginPath();
    context.rect(box.x, box.y, box.width, box.height);
    context.clip();
  }
  for (const child of Array.from(element.childNodes)) {
    if (child instanceof Element) await paint(context, child);
    if (!(child instanceof Text)) continue;
    context.fillStyle = style.color;
    context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    for (const word of child.data.matchAll(/[^ ]+/g)) {
      const range = new Range();
      range.setStart(child, word.index);
      range.setEnd(child, word.index + word[0].length);
      const place = range.getBoundingClientRect();
      context.fillText(word[0], place.x, place.y + place.height / 2);
    }
  }
  context.restore();
}

/**
 * @param {HTMLElement} figure
 * @param {string} title
 */
async function saveImage(figure, title) {
  const [scale, margin] = [2, 12];
  const box = figure.getBoundingClientRect();
  const canvas = html("canvas", {
    width: Math.ceil(scale * (box.width + 2 * margin)),
    height: Math.ceil(scale * (box.height + 2 * margin)),
  });
  const context = canvas.getContext("2d");
  if (!context) return;
  context.fillStyle = getComputedStyle(figure.closest(".card") ?? document.body).backgroundColor;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.translate(margin - box.x, margin - box.y);
  context.textBaseline = "middle";
  await paint(context, figure);
  const name = `gcmeter-${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.png`;
  html("a", { href: canvas.toDataURL("image/png"), download: name }).click();
}

/**
 * A chart with its title, and a button that saves it.
 * @param {string} title
 * @param {Child[]} children
 */
function chartFigure(title, ...children) {
  const save = button("Save", () => saveImage(figure, title), {
    class: "save",
    "aria-label": `Save ${title} as an image`,
  });
  const figure = html("figure", { class: "card" }, html("figcaption", {}, html("h3", {}, title), save), ...children);
  return figure;
}
