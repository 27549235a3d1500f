"""`gcmeter diff` on simulated logs, whose true changes are known, and on a real JVM."""

import json
import lzma
import math
import re
from random import Random

import pytest

from harness import ROOT, gcmeter, output_of, report, run


def log(seed, seconds=600, pause=10.0, load=1.0, live=200, slow_start=False, version="17.0.15"):
    """Runs differ by a few percent, and within one the load drifts, so that neighbouring pauses are alike."""
    random = Random(seed)
    speed, drift, now, lines = random.lognormvariate(0, 0.03), 0.0, 0.0, []
    while now < seconds:
        drift = 0.97 * drift + random.gauss(0, 0.03)
        now += math.exp(drift) / load
        ms = pause * speed * random.lognormvariate(drift, 0.25) * (5 if slow_start and now < 60 else 1)
        stamp, after = f"[{now:.3f}s][info]", live + len(lines) // 2 % 20
        lines.append(f"{stamp}[gc,phases] GC({len(lines) // 2})   Evacuate Collection Set: {ms - 1:.1f}ms\n")
        kind = "Full (System.gc())" if len(lines) // 2 % 100 == 99 else "Young (Normal) (G1 Evacuation Pause)"
        title = f"GC({len(lines) // 2}) Pause {kind}"
        lines.append(f"{stamp}[gc] {title} {after + 500}M->{after}M(2048M) {ms:.3f}ms\n")
    return f"[0.005s][info][gc] Using G1\n[0.005s][info][gc,init] Version: {version}+6 (release)\n" + "".join(lines)


@pytest.fixture
def diff(tmp_path):
    def of(before, after, *arguments):
        for side, text in [("before", before), ("after", after)]:
            (tmp_path / side).mkdir(exist_ok=True)
            (tmp_path / side / "gc.log").write_text(text)
        sides = ["--before", tmp_path / "before", "--after", tmp_path / "after"]
        result = gcmeter("diff", *sides, "--json", "-", *arguments)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return of


def verdicts(result):
    return {each["metric"]: each["verdict"] for each in result["changes"] if each["verdict"] != "unclear"}


def test_runs_of_the_same_thing_seldom_get_a_verdict(diff):
    assert sum(bool(verdicts(diff(log(seed), log(1000 + seed, seconds=1500)))) for seed in range(60)) <= 3


@pytest.mark.parametrize(
    "change, metric, verdict",
    [
        ({"pause": 7.0}, "pause_mean", "better"),
        ({"load": 1.4}, "allocation_rate", "higher"),
        ({"live": 260}, "live_set", "worse"),
    ],
)
def test_a_planted_change_is_found(diff, change, metric, verdict):
    found = [verdicts(diff(log(seed, 2000), log(1000 + seed, 2000, **change))).get(metric) for seed in range(20)]
    assert found.count(verdict) >= 18


def test_a_median_between_two_kinds_of_pause_is_no_change(diff):
    def mixed(seed):
        random = Random(seed)
        return re.sub(r"M\) \S+ms", lambda _: f"M) {random.choice([3, 12]) + random.random():.3f}ms", log(seed, 120))

    assert not any("pause_p50" in verdicts(diff(mixed(seed), mixed(100 + seed))) for seed in range(20))


def test_more_load_is_told_from_a_costlier_collector(diff):
    busier, costlier = diff(log(1), log(2, load=2)), diff(log(1), log(2, pause=20, version="21.0.4"))
    assert busier["load_differs"] and "pause_per_gib" not in verdicts(busier) and "pause_share" in verdicts(busier)
    assert not costlier["load_differs"] and verdicts(costlier)["pause_per_gib"] == "worse"
    assert costlier["setup"] == [{"name": "JDK", "before": "17.0.15", "after": "21.0.4"}]
    assert costlier["phases"][0]["name"].endswith("Evacuate Collection Set")


def test_data_that_was_still_loading_is_no_smaller_live_set(diff):
    loading = re.sub(r"(GC\(1[0-4]\d\) Pause.*->)\d+M", r"\g<1>3M", log(1))
    assert "live_set" not in verdicts(diff(loading, log(1)))


def test_shorter_ways_to_safepoints_are_better_though_more_work_gets_done(tmp_path):
    def with_stops(text, reach):
        stop = '{0}[safepoint] Safepoint "G1CollectForAllocation", Reaching safepoint: {1} ns, Total: {2} ns\n'
        return re.sub(
            r"(\[\S+s]\[info])\[gc] GC.* (\S+)ms\n",
            lambda line: line[0] + stop.format(line[1], reach, reach + round(float(line[2]) * 1e6)),
            text,
        )

    (tmp_path / "a.log").write_text(with_stops(log(1), 300_000_000))
    (tmp_path / "b.log").write_text(with_stops(log(2, load=2), 50_000))
    verdict = gcmeter("diff", "--before", "a.log", "--after", "b.log", cwd=tmp_path).stdout.split("\n\n")[0]
    assert (
        verdict.startswith("Verdict: Better: the longest stop fell")
        and "though" not in verdict
        and "load differs" in verdict
    )


def test_one_new_long_pause_is_not_hidden_by_a_better_mean(diff):
    result = diff(log(1, pause=20), re.sub(r"(GC\(300\) Pause.*) \S+ms", r"\1 900.000ms", log(2)))
    assert verdicts(result)["pause_p50"] == "better" and result["verdict"][0].startswith(
        "Worse: the longest pause rose"
    )
    assert next(each["after"] for each in result["changes"] if each["metric"] == "pause_max") == 900e6


def test_a_cure_that_leaves_few_pauses_is_better(diff):
    result = diff(log(1, load=8), log(2, load=0.005, pause=30))
    assert verdicts(result)["pause_share"] == "better" and verdicts(result)["full_collection_rate"] == "better"


def test_a_lack_of_memory_comes_first(diff):
    failed = lzma.decompress((ROOT / "tests/data/findings/out_of_memory.log.xz").read_bytes()).decode()
    assert diff(failed, log(2))["verdict"][0].startswith("Better: it no longer runs out of memory")
    assert diff(log(2), failed)["verdict"][0].startswith("Worse: it now runs out of memory")


def test_the_same_work_in_less_time_is_a_job_and_counts_as_a_whole(diff):
    result = diff(log(1, seconds=310, pause=300), log(1, seconds=200, load=1.55, pause=10))
    assert result["jobs"] and not result["load_differs"] and result["before"]["warm_up_ns"] == 0
    assert "the time of the job fell from 31" in result["verdict"][0] and verdicts(result)["pause_share"] == "better"
    assert all(each["ratio"]["high"] is None for each in result["changes"])
    assert not diff(log(1, seconds=310), log(1, seconds=200))["jobs"]


def with_cpu_times(text, waiting):
    """Each pause takes longer, for the same CPU time of its one worker."""

    def slowed(line):
        ms = float(line[3])
        cpu = f"User={ms / 1000:.2f}s Sys=0.00s Real={ms / (1 - waiting) / 1000:.2f}s"
        return f"{line[1]}[gc] {line[2]} {ms / (1 - waiting):.3f}ms\n{line[1]}[gc,cpu] {line[2].split()[0]} {cpu}\n"

    return re.sub(r"(\[\S+s]\[info])\[gc] (GC.*) (\S+)ms\n", slowed, re.sub(r".*gc,phases.*\n", "", text))


def test_a_busier_host_is_named_and_hides_no_real_change(diff):
    quiet = with_cpu_times(log(1, pause=60), 0)
    result = diff(quiet, with_cpu_times(log(2, pause=60), 0.5))
    assert verdicts(result) == {} and result["host_changed"] and "The host changed" in result["verdict"][1]
    assert verdicts(diff(quiet, with_cpu_times(log(2, pause=200), 0.5)))["pause_mean"] == "worse"


def test_a_young_size_that_went_is_seen_in_the_logs_alone(java, tmp_path):
    for name, young in {"before": ["-Xmn4m"], "after": []}.items():
        output_of(java(*young, "-Xms128m", f"-Xlog:gc*:file={tmp_path}/{name}", "Churn", "300mb", "1", "1"))
    text = gcmeter("diff", "--before", "before", "--after", "after", cwd=tmp_path).stdout
    assert "Largest eden" in text and "No change in the JDK" not in text


def changed(result, axis):
    return {row["name"]: row["after_share"] > row["before_share"] for row in result["costs"][axis] if row["changed"]}


def test_the_rows_of_the_account_that_changed_are_named(diff, tmp_path):
    assert changed(same := diff(log(1), log(2)), "by_reason") == changed(same, "by_work") == {}
    result = diff(log(1, pause=20), re.sub(r"(Full \(System.gc\(\)\) \S+) \S+ms", r"\1 900.000ms", log(2)))
    assert changed(result, "by_reason") == {"requested": True, "young": False}
    paused = next(each for each in result["changes"] if each["metric"] == "pause_share")
    for rows in result["costs"].values():
        assert sum(row["after_share"] for row in rows) == pytest.approx(paused["after"], rel=1e-3)
    text = gcmeter("diff", "--before", "before", "--after", "after", "--markdown", "-", cwd=tmp_path).stdout
    assert "| Stops that changed |" in text and "| collections on request |" in text and "unknown" not in text


def test_work_that_grew_is_named_and_less_detail_is_no_change(diff):
    def with_references(text):
        return text.replace("Evacuate Collection Set", "Reference Processing")

    result = diff(with_references(log(1)), with_references(log(2, pause=20)))
    assert changed(result, "by_work") == {"references": True}
    result = diff(with_references(log(1)), re.sub(r".*gc,phases.*\n", "", log(1)))
    assert result["costs"]["by_work"] == [] and "lacks the detail" in result["notes"][0]


def test_shares_are_of_the_span_that_is_stated(diff):
    text = log(1, seconds=12) + "[20.000s][info][gc,heap,exit] Heap\n"
    result = diff(text, text, "--warm-up", "0")
    share = next(each["before"] for each in result["changes"] if each["metric"] == "pause_share")
    paused_ms = sum(map(float, re.findall(r"M\) (\S+)ms", text)))
    assert share * result["before"]["wall_ns"] == pytest.approx(paused_ms * 1e6, rel=1e-3)


def test_a_lost_file_of_a_log_changes_no_rate(tmp_path):
    lines = log(1, seconds=3000).splitlines(keepends=True)
    for name, part in {"whole": lines, "first": lines[:2002], "last": lines[-1000:]}.items():
        (tmp_path / name).write_text("".join(part))
    result = gcmeter("diff", "--before", "whole", "--after", "first", "last", "--json", "-", cwd=tmp_path)
    changes = {each["metric"]: each for each in json.loads(result.stdout)["changes"]}
    for metric in ("allocation_rate", "pause_share", "pause_per_gib"):
        assert changes[metric]["after"] == pytest.approx(changes[metric]["before"], rel=0.1), metric


def test_a_name_means_what_it_does_in_check(diff, tmp_path):
    for text in log(1), log(1).replace("Full (System.gc())", "Young (Normal) (G1 Evacuation Pause)"):
        changes = {each["metric"]: each["before"] for each in diff(text, text, "--warm-up", "0")["changes"]}
        assert changes.get("live_set") == report(tmp_path / "before/gc.log")["heap"].get("live_bytes")


def test_warm_up_is_left_out(diff):
    result = diff(log(1), log(1, slow_start=True))
    assert verdicts(result) == {} and 110e9 < result["after"]["warm_up_ns"] < 130e9
    whole = diff(log(1), log(1, slow_start=True), "--warm-up", "0")
    assert next(each["ratio"]["value"] for each in whole["changes"] if each["metric"] == "pause_share") > 1.3


def test_a_log_against_a_profile_of_a_real_jvm(java, tmp_path, tab):
    output_of(java("-Xmx100m", f"-Xlog:gc*:file={tmp_path}/gc.log", "Churn", "400mb", "1", "60", collector="parallel"))
    roomy = run(java("-Xms600m", "-Xmx600m", "-Xmn60m", "Churn", "1500mb", "1", "60", collector="parallel")).profile
    (tmp_path / "run.json").write_text(json.dumps(roomy))
    sides = ["--before", tmp_path / "gc.log", "--after", tmp_path / "run.json"]
    text = " ".join(gcmeter("diff", *sides, "--html", tmp_path / "diff.html").stdout.split())
    assert "Largest heap 100 MiB 600 MiB" in text and re.search(
        r"A finding went: [A-Z][\w ]+ \(full_collections\)", text
    )
    itself = gcmeter("diff", "--before", "run.json", "--after", "run.json", "--json", "-", cwd=tmp_path).stdout
    changes = {each["metric"]: each for each in json.loads(itself)["changes"]}
    assert changes["gc_cpu"] == changes["gc_cpu_rate"] | {"metric": "gc_cpu", "same_as": "gc_cpu_rate"}
    tab.get((tmp_path / "diff.html").as_uri())
    assert len(tab.find_elements("css selector", "#charts polyline")) == 4
