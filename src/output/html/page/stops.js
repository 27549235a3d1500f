"use strict";
// The list of the longest stops, and one of them in detail.

/** @param {StopPause} pause */
function pauseName(pause) {
  return `${pause.gc_id === null ? "" : `GC(${pause.gc_id}) `}${pause.name ?? "Pause"}`;
}

/** @param {Stop} stop */
function pausesByLength(stop) {
  return [...stop.pauses].sort((a, b) => b.duration_ns - a.duration_ns);
}

/** @param {Stop} stop */
function stopName(stop) {
  const longest = pausesByLength(stop)[0];
  return longest ? pauseName(longest) : (stop.operation ?? "Safepoint");
}

/**
 * @param {Stop} stop
 * @param {Labels} labels
 */
function causeTags(stop, labels) {
  const findings = (stop.findings ?? []).flatMap((code) => labels.findings.get(code) ?? []);
  const isOrdinary = stop.cause === "gc_work" || stop.cause === "unknown" || stop.stopped_ns < 20e6;
  const causes = [stop.cause ?? "unknown", stop.second_cause].flatMap((cause) =>
    cause ? [labels.causes.get(cause) ?? "Unknown"] : [],
  );
  return html(
    "span",
    { class: "tags" },
    html("span", { class: isOrdinary ? "tag" : "tag alarm" }, causes.join(" and ")),
    ...findings.map((title) => html("span", { class: "tag alarm" }, title)),
  );
}

/** @param {Stop} stop */
function stopTimeline(stop) {
  const parts = stop.pauses.map((pause, i) => ({
    name: pauseName(pause),
    colour: i % 2 ? COLOURS.sky : COLOURS.blue,
    ns: pause.duration_ns,
  }));
  if (stop.reach_ns !== null)
    parts.unshift({ name: "Reaching the safepoint", colour: COLOURS.orange, ns: stop.reach_ns });
  const rest = stop.stopped_ns - parts.reduce((sum, part) => sum + part.ns, 0);
  if (rest > 0)
    parts.push({
      name: stop.pauses.length > 0 ? "Before and after the pause" : stopName(stop),
      colour: COLOURS.grey,
      ns: rest,
    });
  return [
    stackedBar(parts, stop.stopped_ns),
    key(parts.map((part) => ({ ...part, name: `${part.name}, ${duration(part.ns)}` }))),
    stop.reach_ns === null && absent("The time to reach the safepoint was not recorded."),
  ];
}

/** @param {Step} step */
function stepTime(step) {
  return step.workers ? step.workers.sum_ns / Math.max(step.workers.count, 1) : (step.duration_ns ?? 0);
}

/** @param {StopPause} pause */
function stepsTable(pause) {
  const rows = pause.phases.map((step) => {
    const name = html(
      "span",
      { class: step.workers ? "name of-workers" : "name", style: `margin-left:${Math.min(step.depth, 8)}em` },
      step.name,
    );
    const bar = stackedBar(
      [{ name: step.name, colour: step.workers ? COLOURS.sky : COLOURS.blue, ns: stepTime(step) }],
      pause.duration_ns,
    );
    return [name, duration(stepTime(step)), percent(stepTime(step), pause.duration_ns), percent(step.usual_share), bar];
  });
  return table(["Phase", "Time", "Share", "Usual", ""], rows);
}

/**
 * A log rounds each figure by itself, so the least and the most may not hold the mean between them.
 * @param {number} least
 * @param {number} mean
 * @param {number} most
 */
function workerSpread(least, mean, most) {
  const isRounded = least > mean || most < mean;
  return [least, mean, most].map((ns, i) => (isRounded && i !== 1 ? DASH : duration(ns)));
}

/** @param {StopPause} pause */
function workerLanes(pause) {
  const parts = pause.phases.flatMap((step) =>
    step.workers && !step.workers.nested ? [{ name: step.name, ...step.workers }] : [],
  );
  if (parts.length === 0) return [absent("The workers\u2019 times were not recorded.")];
  if (parts.every((part) => part.each.length === 0)) {
    const rows = parts.map((part) => [
      part.name,
      count(part.count),
      ...workerSpread(part.min_ns, part.sum_ns / part.count, part.max_ns),
    ]);
    const isG1 = pause.phases.some((step) => step.name === "Evacuate Collection Set");
    return [
      table(["Part", "Workers", "Min", "Mean", "Max"], rows),
      absent(`Each worker\u2019s own time was not recorded.${isG1 ? " It needs -Xlog:gc+phases+task=trace" : ""}`),
    ];
  }
  const palette = [COLOURS.blue, COLOURS.green, COLOURS.sky, COLOURS.purple, COLOURS.yellow];
  const working = parts.filter((part) => !part.name.includes("Terminat")).sort((a, b) => b.sum_ns - a.sum_ns);
  const styled = parts.map((part) => ({
    ...part,
    colour: working.includes(part) ? (palette[working.indexOf(part)] ?? COLOURS.grey) : COLOURS.orange,
  }));
  /** @type {Map<number, {name: string, colour: string, ns: number}[]>} */
  const lanes = new Map();
  for (const { name, colour, each } of styled) {
    for (const share of each)
      lanes.set(share.worker, [...(lanes.get(share.worker) ?? []), { name, colour, ns: share.duration_ns }]);
  }
  const elements = [...lanes]
    .sort(([a], [b]) => a - b)
    .map(([worker, pieces]) =>
      div(
        "lane",
        html("span", {}, `Worker ${worker}`),
        stackedBar(pieces, pause.duration_ns),
        html("span", {}, duration(pieces.reduce((sum, piece) => sum + piece.ns, 0))),
      ),
    );
  return [
    ...elements,
    key(styled),
    html("p", { class: "muted hint" }, "A lane shows how long each part took, not when."),
  ];
}

/**
 * @param {Stop} stop
 * @param {Labels} labels
 * @param {Child} zoomButton
 * @returns {Child[]}
 */
function stopDetail(stop, labels, zoomButton) {
  const facts = [
    `Stopped for ${duration(stop.stopped_ns)}`,
    stop.start_ns !== null && `at ${moment(Math.round((stop.at_ns ?? stop.start_ns) / 1e6) / 1000)}`,
    stop.run !== null && `in run ${stop.run + 1}`,
    stop.operation,
    stop.trigger && `triggered by ${stop.trigger}`,
  ];
  const pauses = pausesByLength(stop).flatMap((pause) => {
    const of = stop.pauses.length > 1 ? ` of ${pauseName(pause)}` : "";
    if (pause.phases.length === 0) return [absent(`The phases${of} were not recorded.`)];
    return [html("h4", {}, `Phases${of}`), stepsTable(pause), html("h4", {}, `Workers${of}`), ...workerLanes(pause)];
  });
  return [
    div("controls", html("h3", {}, stopName(stop), " ", causeTags(stop, labels)), zoomButton),
    muted(facts.filter(Boolean).join(" \u00b7 ")),
    ...stopTimeline(stop),
    html("h4", {}, "Evidence"),
    html("ul", {}, ...stop.evidence.map((sentence) => html("li", {}, ...prose(sentence)))),
    stop.remedy && remedy(stop.remedy),
    ...pauses,
  ];
}

/**
 * @param {Stop[]} stops
 * @param {Labels} labels
 * @param {(stop: Stop) => Child} onSelect Returns a control for the detail.
 */
function stopsSection(stops, labels, onSelect) {
  const detail = html("div", { class: "card", id: "stop-detail", tabindex: -1, "aria-live": "polite" });
  /** @param {number} index */
  const select = (index) => {
    buttons.forEach((each, i) => each.setAttribute("aria-pressed", String(i === index)));
    detail.replaceChildren();
    fill(detail, {}, stopDetail(stops[index], labels, onSelect(stops[index])));
  };
  const buttons = stops.map((stop, i) => {
    const show = () => {
      select(i);
      detail.scrollIntoView({ block: "nearest" });
    };
    const element = button(html("b", {}, duration(stop.stopped_ns)), show, { class: "stop" });
    element.append(html("span", { class: "name" }, stopName(stop)), causeTags(stop, labels));
    return element;
  });
  const body =
    stops.length > 0
      ? div("stops", div("card list", ...buttons), detail)
      : card(absent("No single stop was recorded. They need a log or a recording."));
  return { element: section("stops", "The longest stops", body), select, detail };
}
