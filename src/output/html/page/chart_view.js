"use strict";
// One chart over time: its drawing, its readout, and what the pointer and the keys do in it. Dygraphs gets numbers
// alone, never a name.

class ChartView {
  /**
   * @param {Chart} chart
   * @param {Timelines} timelines
   */
  constructor(chart, timelines) {
    this.chart = chart;
    this.timelines = timelines;
    /** @type {Graph | null} */
    this.graph = null;
    /** The reading that the keys are on. */
    this.station = -1;
    /** @type {{x: number, window: [number, number], pans: boolean} | null} */
    this.drag = null;
    this.canvas = div("graph");
    this.cursor = html("div", { class: "cursor", hidden: "" });
    this.readout = html("span", { class: "readout", "aria-live": "polite" });
    const label = `${chart.title}. The arrow keys read its values.`;
    this.area = html(
      "div",
      { class: "area", tabindex: 0, role: "application", "aria-label": label },
      this.canvas,
      this.cursor,
    );
    this.element = chartFigure(chart.title, key(chart.series), this.readout, this.area);
    // The timelines share one card.
    this.element.removeAttribute("class");

    this.area.addEventListener("pointerdown", (event) => this.onDown(event));
    this.area.addEventListener("pointermove", (event) => this.onMove(event));
    this.area.addEventListener("pointerup", (event) => this.onUp(event));
    this.area.addEventListener("pointercancel", () => (this.drag = null));
    this.area.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "mouse" && !this.drag && timelines.stopReading(),
    );
    this.area.addEventListener("dblclick", () => timelines.reset());
    this.area.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {PointerEvent} event */
  pixelOf(event) {
    return event.clientX - this.canvas.getBoundingClientRect().left;
  }

  /** @param {number} pixel */
  secondsAt(pixel) {
    const [from, to] = this.timelines.window;
    return Math.min(Math.max(this.graph?.toDataXCoord(pixel) ?? 0, from), to);
  }

  secondsForEachPixel() {
    const [from, to] = this.timelines.window;
    return (to - from) / (this.graph?.getArea().w || 1);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  showCursor(from, to = from) {
    const [left, right] = [from, to].map((seconds) => this.graph?.toDomXCoord(seconds) ?? 0).sort((a, b) => a - b);
    this.cursor.hidden = false;
    this.cursor.style.left = `${left}px`;
    this.cursor.style.width = `${Math.max(right - left, 1)}px`;
  }

  /**
   * @param {number} seconds
   * @param {Reading[]} readings
   */
  show(seconds, readings) {
    const nothing = this.chart.shape === "steps" || isUnmeasured(this.chart, seconds) ? "not measured" : "none";
    const values = readings.map((reading) => reading.text()).join(", ") || nothing;
    this.readout.textContent = `${this.timelines.timeText(readings[0]?.from ?? seconds)}: ${values}`;
    this.showCursor(seconds);
  }

  /**
   * @param {number} seconds
   * @param {number} pixels How far from it a thin span may be.
   */
  readAt(seconds, pixels) {
    this.show(seconds, readingsAt(this.chart, seconds, pixels * this.secondsForEachPixel()));
  }

  /** @param {PointerEvent} event */
  read(event) {
    this.timelines.readAt(this.secondsAt(this.pixelOf(event)), event.pointerType === "touch" ? 12 : 3);
  }

  clear() {
    this.readout.textContent = "";
    this.cursor.hidden = true;
  }

  /** @param {PointerEvent} event */
  onDown(event) {
    this.read(event);
    // A finger scrolls the page.
    if (event.pointerType === "touch" || event.button !== 0) return;
    this.drag = { x: this.pixelOf(event), window: this.timelines.window, pans: event.shiftKey || event.altKey };
    this.area.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  onMove(event) {
    if (!this.drag) return this.read(event);
    const { x, window, pans } = this.drag;
    if (!pans) return this.showCursor(this.secondsAt(x), this.secondsAt(this.pixelOf(event)));
    const moved = (x - this.pixelOf(event)) * this.secondsForEachPixel();
    this.timelines.centre((window[0] + window[1]) / 2 + moved, window[1] - window[0]);
  }

  /** @param {PointerEvent} event */
  onUp(event) {
    const [drag, pixel] = [this.drag, this.pixelOf(event)];
    this.drag = null;
    if (!drag || Math.abs(pixel - drag.x) < 4) {
      this.timelines.onClick(this.secondsAt(pixel), 6 * this.secondsForEachPixel());
    } else if (!drag.pans) {
      const [from, to] = [this.secondsAt(drag.x), this.secondsAt(pixel)];
      this.timelines.centre((from + to) / 2, Math.abs(to - from));
    }
    this.read(event);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const all = this.chart.readings[0];
    const [from, to] = this.timelines.window;
    const inView = all.flatMap((reading, i) => (reading.to >= from && reading.from <= to ? [i] : []));
    const isPlaced = inView.includes(this.station);
    /** @type {Record<string, () => number | undefined>} */
    const moves = {
      ArrowRight: () => (isPlaced ? this.station + 1 : inView[0]),
      ArrowLeft: () => (isPlaced ? this.station - 1 : inView.at(-1)),
      Home: () => 0,
      End: () => all.length - 1,
      ArrowUp: () => inView.reduce((a, b) => (all[b].height > all[a].height ? b : a), inView[0]),
    };
    if (!Object.hasOwn(moves, event.key) || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.station = Math.min(Math.max(moves[event.key]() ?? 0, 0), all.length - 1);
    const reading = all[this.station];
    const middle = (reading.from + reading.to) / 2;
    if (middle < from || middle > to) this.timelines.centre(middle, to - from);
    const inside = this.chart.readings
      .slice(1)
      .flatMap((list) => list.filter((each) => each.to > reading.from && each.from < reading.to));
    this.timelines.readAt(middle, 3);
    this.show(middle, [reading, ...inside.slice(0, 3)]);
  }

  /**
   * @param {[number, number]} window
   * @param {boolean} fitsHeight Otherwise the scale only grows, so that nothing is cut off.
   */
  update(window, fitsHeight) {
    this.clear();
    const heights = this.chart.readings.flatMap((list) => {
      const first = list.findIndex((reading) => reading.to >= window[0]);
      // A line runs on to the points on either side.
      const margin = this.chart.shape === "points" ? 1 : 0;
      return list.filter(
        (_, i) => first >= 0 && i >= first - margin && list[Math.max(i - margin, 0)].from <= window[1],
      );
    });
    const highest = heights.reduce((most, reading) => Math.max(most, reading.height), 0);
    const ceiling = this.chart.ceiling ?? 0;
    const top = ceiling <= 4 * highest ? Math.max(highest, ceiling) : highest;
    const isRescaled = top > 0 && (fitsHeight || top > (this.graph?.yAxisRange()[1] ?? 0));
    this.graph?.updateOptions({ dateWindow: window, ...(isRescaled ? { valueRange: [0, 1.08 * top] } : {}) });
  }

  /** Call it once the element is in the page. */
  draw() {
    const { chart, timelines } = this;
    this.graph = new Dygraph(this.canvas, /** @type {number[][]} */ (chart.rows), {
      labels: ["x", ...chart.series.map((_, i) => String(i))],
      colors: chart.series.map((series) => series.colour),
      legend: "never",
      interactionModel: {},
      drawHighlightPointCallback: () => {},
      dateWindow: timelines.window,
      valueRange: [0, 1],
      gridLineColor: "rgba(128,138,150,0.22)",
      axisLineColor: "rgba(128,138,150,0.7)",
      axisLabelFontSize: 11,
      rightGap: 16,
      axes: {
        x: {
          axisLabelFormatter: (value) => timelines.timeText(Number(value), 6),
          pixelsPerLabel: 90,
          axisLabelWidth: 90,
          labelsKMG2: false,
        },
        y: {
          axisLabelFormatter: (value) => (value ? chart.format(Number(value), true) : ""),
          axisLabelWidth: 60,
          pixelsPerLabel: 30,
        },
      },
      underlayCallback: (context, area, self) => {
        for (const times of unmeasuredTimes(chart, timelines.end)) {
          const [from, to] = times.map((seconds) =>
            Math.min(Math.max(self.toDomXCoord(seconds) ?? 0, area.x), area.x + area.w),
          );
          context.fillStyle = "rgba(128,138,150,0.25)";
          context.fillRect(from, area.y, to - from, area.h);
          context.fillStyle = COLOURS.grey;
          context.font = "11px sans-serif";
          if (to - from > 80) context.fillText("not measured", from + 6, area.y + 14);
        }
        if (chart.ceiling) {
          const y = self.toDomYCoord(chart.ceiling) ?? 0;
          context.fillStyle = COLOURS.red;
          context.fillRect(area.x, y - 1, area.w, 2);
          context.font = "11px sans-serif";
          context.fillText(`Limit ${chart.format(chart.ceiling)}`, area.x + 6, y + 13);
        }
        if (!timelines.marked) return;
        const [from, to] = timelines.marked.map((seconds) => self.toDomXCoord(seconds) ?? 0);
        context.fillStyle = "rgba(213,94,0,0.16)";
        context.fillRect(from - 3, area.y, to - from + 6, area.h);
      },
      ...chart.options,
    });
  }
}
