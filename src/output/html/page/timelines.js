"use strict";
// The charts over time, which zoom and move together.

class Timelines {
  /**
   * @param {Run} run
   * @param {Labels} labels
   * @param {(seconds: number, within: number) => (() => void) | null} stopAt Gives a way to show the stop there.
   */
  constructor(run, labels, stopAt) {
    const charts = chartsOf(run, labels);
    const ends = charts.flatMap((chart) => chart.readings.map((list) => list.at(-1)?.to ?? 0));
    this.end = Math.max((run.wall_ns ?? 0) / 1e9, 1e-3, ...ends) * 1.004;
    /** Seconds of the run before its figures start. */
    this.offset = (run.window_start_ns ?? 0) / 1e9;
    /** @type {[number, number]} */
    this.window = [0, this.end];
    /** @type {[number, number] | null} */
    this.marked = null;
    /** @type {number | null} The moment that all the charts are reading. */
    this.reading = null;
    this.stopAt = stopAt;
    /** @type {(() => void) | null} */
    this.showStop = null;
    this.range = html("output", { id: "range", class: "muted" });
    this.stopButton = button("Show the stop", () => this.showStop?.(), { id: "show-stop", disabled: "" });
    /** @type {ChartView[]} */
    this.views = charts.filter((chart) => chart.rows.length > 0).map((chart) => new ChartView(chart, this));

    const missing = charts
      .filter((chart) => chart.rows.length === 0 && chart.absence)
      .map((chart) => absent(`${chart.title}: ${chart.absence}`));
    const hint =
      "Drag to zoom, Shift-drag to move, double-click to reset, and click to mark one of the longest stops. " +
      "In a chart, \u2190 and \u2192 read its values, \u2191 finds the highest, Shift with an arrow moves, and + \u2212 0 zoom.";
    this.element = html(
      "div",
      { class: "card", tabindex: 0, role: "group", "aria-label": "Timelines" },
      this.views.length > 0 && this.controls(),
      ...this.views.map((view) => view.element),
      ...missing,
      this.views.length > 0 && html("p", { class: "muted hint" }, hint),
    );
    this.element.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {number} seconds A position in the charts. */
  timeText(seconds, decimals = 3) {
    return moment(Number((seconds + this.offset).toFixed(decimals)));
  }

  controls() {
    return div(
      "controls",
      this.range,
      this.stopButton,
      button("\u2190", () => this.move(1, -0.5), { "aria-label": "Earlier" }),
      button("\u2192", () => this.move(1, 0.5), { "aria-label": "Later" }),
      button("Zoom in", () => this.move(0.5, 0), { id: "zoom-in" }),
      button("Zoom out", () => this.move(2, 0)),
      button("Reset", () => this.reset(), { id: "zoom-reset" }),
    );
  }

  /**
   * @param {number} seconds
   * @param {number} within
   */
  onClick(seconds, within) {
    this.showStop = this.stopAt(seconds, within);
    this.stopButton.disabled = !this.showStop;
  }

  /**
   * @param {number} seconds
   * @param {number} pixels How far from it a thin span may be.
   */
  readAt(seconds, pixels) {
    this.reading = seconds;
    for (const view of this.views) view.readAt(seconds, pixels);
  }

  stopReading() {
    this.reading = null;
    for (const view of this.views) view.clear();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const moves = new Map([
      ["+", [0.5, 0]],
      ["=", [0.5, 0]],
      ["-", [2, 0]],
      ["ArrowLeft", [1, -0.25]],
      ["ArrowRight", [1, 0.25]],
      ["0", [1e12, 0]],
    ]);
    const move = moves.get(event.key);
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.move(move[0], move[1]);
  }

  /**
   * @param {number} scale
   * @param {number} shift In widths of the window.
   */
  move(scale, shift) {
    const [from, to] = this.window;
    // A zoom closes in on the moment that is being read.
    const middle = scale !== 1 && this.reading !== null ? this.reading : (from + to) / 2;
    this.centre(middle + shift * (to - from), (to - from) * scale);
  }

  /**
   * @param {number} middle
   * @param {number} wanted
   */
  centre(middle, wanted) {
    const width = Math.min(Math.max(wanted, 1e-3), this.end);
    const from = Math.min(Math.max(middle - width / 2, 0), this.end - width);
    this.show([from, from + width], Math.abs(width / (this.window[1] - this.window[0]) - 1) > 1e-6);
  }

  reset() {
    this.show([0, this.end], true);
  }

  /**
   * @param {[number, number]} window
   * @param {boolean} isZoom Moving alone leaves the scales as they are.
   */
  show(window, isZoom) {
    this.window = window;
    this.range.textContent = `${this.timeText(window[0])} to ${this.timeText(window[1])}`;
    for (const view of this.views) view.update(window, isZoom);
    const { reading } = this;
    if (reading !== null && window[0] <= reading && reading <= window[1]) this.readAt(reading, 3);
    else this.reading = null;
  }

  /** @param {[number, number] | null} span */
  mark(span) {
    this.marked = span;
    this.show(this.window, false);
  }

  /** Call it once the element is in the page. */
  draw() {
    for (const view of this.views) view.draw();
    this.reset();
  }

  resize() {
    for (const view of this.views) view.graph?.resize();
  }

  destroy() {
    for (const view of this.views) view.graph?.destroy();
  }
}
