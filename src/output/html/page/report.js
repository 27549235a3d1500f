"use strict";
// Puts the report together, for all runs or for one.

/** @param {Run} run */
function runDetails(run) {
  const details = [
    run.start_time?.replace("T", " ").replace(/\.\d+Z/, " UTC"),
    run.wall_ns !== null && `${duration(run.wall_ns)} of wall time`,
    run.cpus !== null && `${run.cpus} CPU${run.cpus === 1 ? "" : "s"}`,
    run.quota && `limited to ${Number(run.quota.cpus.toPrecision(3))}`,
    run.peak_rss_bytes !== null && `peak RSS ${size(run.peak_rss_bytes)}`,
  ];
  return details.filter(Boolean).join(" \u00b7 ");
}

/**
 * @param {Stop} stop
 * @returns {[number, number] | null}
 */
function spanOf(stop) {
  return stop.start_ns === null ? null : [stop.start_ns / 1e9, (stop.start_ns + stop.stopped_ns) / 1e9];
}

/**
 * @param {ReportData} data
 * @param {number} chosen An index into `data.words`.
 * @param {(chosen: number) => void} choose
 */
function runChooser(data, chosen, choose) {
  if (data.run_count < 2) return null;
  const options = data.words.map((words, i) =>
    html("option", { value: i }, i === 0 ? words.title : `Run ${words.number}: ${words.title}`),
  );
  const select = html("select", { id: "run", "aria-label": "Run" }, ...options);
  select.selectedIndex = chosen;
  select.addEventListener("change", () => {
    choose(select.selectedIndex);
    document.getElementById("run")?.focus();
  });
  return select;
}

/**
 * @param {ReportData} data
 * @param {number} chosen
 * @param {(chosen: number) => void} choose
 */
function drawReport(data, chosen, choose) {
  const labels = {
    groups: new Map(data.groups),
    causes: new Map(data.causes),
    reasons: new Map(data.reasons),
    work: new Map(data.work),
    findings: new Map(
      [data.profile, ...data.profile.runs].flatMap((each) => each.findings.map(({ code, title }) => [code, title])),
    ),
  };
  const { runs } = data.profile;
  const run = chosen === 0 ? data.profile : runs[chosen - 1];
  const isSum = chosen === 0 && data.run_count > 1;
  // Each run has its own clock, so a sum shows the timelines of the run with the longest stop.
  const withLongestStop = data.words.findIndex((words) => words.number - 1 === run.worst_stops[0]?.run);
  const timed = Math.max(isSum ? withLongestStop : chosen, 1);
  const timedRun = runs[timed - 1] ?? run;
  /** @param {Stop} stop */
  const spanInTimeline = (stop) => {
    if (stop.run !== null && stop.run + 1 !== data.words[timed]?.number) return null;
    if (timedRun.worst_stops.includes(stop)) return spanOf(stop);
    const own = timedRun.worst_stops.find(
      (each) => each.stopped_ns === stop.stopped_ns && stopName(each) === stopName(stop),
    );
    return spanOf(own ?? stop);
  };

  /** @param {number} index */
  const showStop = (index) => {
    stops.select(index);
    stops.element.scrollIntoView();
    stops.detail.focus({ preventScroll: true });
  };
  const timelines = new Timelines(timedRun, labels, (seconds, within) => {
    const index = run.worst_stops
      .map(spanInTimeline)
      .findIndex((span) => span !== null && seconds >= span[0] - within && seconds <= span[1] + within);
    if (index < 0) return null;
    stops.select(index);
    return () => showStop(index);
  });
  const stops = stopsSection(run.worst_stops, labels, (stop) => {
    const span = spanInTimeline(stop);
    timelines.mark(span);
    if (!span) return null;
    const zoom = () => {
      timelines.centre((span[0] + span[1]) / 2, Math.max(10 * (span[1] - span[0]), 0.2));
      timelines.element.focus();
    };
    return button("Zoom the timelines here", zoom, { id: "zoom-here" });
  });
  const left = data.run_count - runs.length;
  const which = `These are of run ${data.words[timed]?.number}. Choose another at the top.${left > 0 ? ` ${left} runs with shorter stops are in the sums alone.` : ""}`;
  const isAboutMemory = run.worst_stops.length === 0 || run.findings.some((finding) => finding.facts?.use);
  const opening = [
    pageHeader(data.words[chosen].title, runDetails(run), runChooser(data, chosen, choose)),
    requestsSection(run),
    findingsSection(run, showStop),
    contentsSection(run),
  ];
  if (run.heap_contents && run.wall_ns === null && !run.pauses) {
    showPage(...opening, notesSection(run));
    return timelines;
  }
  showPage(
    ...opening,
    isAboutMemory && residentSection(run),
    keyFigures(run, isSum ? null : run.wall_ns),
    accountSection(run, labels, isSum ? null : run.wall_ns),
    section("timelines", "Over time", isSum && muted(which), timelines.element),
    stops.element,
    distributionSection(run),
    collectionsSection(run),
    !isAboutMemory && residentSection(run),
    memorySection(run),
    allocationSection(run),
    cpuSection(run, labels),
    phasesSection(run),
    notesSection(run),
  );
  timelines.draw();
  if (run.worst_stops.length > 0) stops.select(0);
  return timelines;
}

(() => {
  const data = /** @type {ReportData} */ (pageData());
  /** @param {number} chosen */
  const choose = (chosen) => {
    remember("run", chosen);
    timelines.destroy();
    timelines = drawReport(data, chosen, choose);
  };
  const inAddress = () => {
    const run = Number(remembered("run"));
    return data.run_count > 1 && run in data.words ? run : 0;
  };
  let timelines = drawReport(data, inAddress(), choose);
  addEventListener("hashchange", () => choose(inAddress()));
  // A canvas does not follow the width of the paper by itself.
  for (const name of ["beforeprint", "afterprint"]) {
    addEventListener(name, () => {
      document.documentElement.classList.toggle("printing", name === "beforeprint");
      timelines.resize();
    });
  }
})();
