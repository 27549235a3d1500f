"""The account, the verdict and goals, on small logs whose right answers are plain to see."""

import json

import pytest

from harness import MS, ROOT, account, codes, gcmeter, report, sample
from small_logs import HEADER, full, pause, read, safepoint

DEFAULTS = ROOT / "tests/data/defaults"
YOUNG = "Pause Young (Normal) (G1 Evacuation Pause)"


def steady(ms, count=60, **more):
    """A pause each second."""
    return [pause(i, 1 + i, ms=ms, user=ms / 250, **more) for i in range(count)]


def state(profile):
    return profile["verdict"]["state"]


@pytest.mark.parametrize("ms, count, expected", [(20, 60, "healthy"), (180, 60, "unwell"), (180, 10, "unjudged")])
def test_a_run_that_is_stopped_for_much_of_its_time_is_never_healthy(ms, count, expected):
    assert state(read(*steady(ms, count))) == expected


def test_where_no_rule_knows_the_reason_the_finding_names_the_largest_rows():
    [finding] = report(ROOT / "tests/data/findings/pause_share.log.xz")["findings"]
    assert finding["code"] == "pause_share"
    assert "young collections (100.0%)" in finding["evidence"] and "copying (9" in finding["evidence"]


def test_a_small_cost_does_not_hide_a_large_one():
    profile = read(*steady(150, 200), safepoint(201, "ThreadDump", 0.1, 400))
    assert codes(profile) == ["young_too_small", "other_operation"]
    assert profile["findings"][0]["cost_ns"] > 0.12 * profile["wall_ns"]


def test_a_cost_is_that_of_the_whole_run_and_not_of_the_longest_stops():
    storm = [safepoint(2 + i / 10, "RevokeBias", 0.05, 14) for i in range(500)]
    profile = read(pause(end=1, ms=5, user=0.02), *storm, safepoint(53, "HeapDumper", 0.05, 100))
    [finding] = profile["findings"]
    assert finding["cost_ns"] == pytest.approx(500 * 14.05 * MS)
    assert "UseBiasedLocking" in finding["remedy"]


@pytest.mark.parametrize("share", [0.2, 0.3, 0.34, 0.6])
def test_a_finding_follows_from_its_cost_with_no_cliff(share):
    references = f"[info][gc,phases] GC({{0}})   Reference Processing: {100 * share:.1f}ms"
    lines = [references, f"[info][gc] GC({{0}}) {YOUNG} 150M->50M(2048M) 100.000ms"]
    log = "".join(f"[{0.3 * (i + 1):.3f}s]{line.format(i)}\n" for i in range(10) for line in lines)
    [finding] = read(log)["findings"]
    assert (finding["code"], finding["cost_ns"]) == ("reference_processing", pytest.approx(1000 * share * MS))


def test_workers_that_idle_behind_one_long_task_are_charged_to_it():
    rows = [("Ext Root Scanning", 0, 50, 197), ("Object Copy", 2, 2, 2), ("Termination", 0, 147, 196)]
    lines = ["Evacuate Collection Set: 199.0ms"] + [
        f"  {name} (ms): Min: {low}.0, Avg: {mean}.0, Max: {high}.0, Diff: 0.0, Sum: {4 * mean}.0, Workers: 4"
        for name, low, mean, high in rows
    ]
    log = "".join(f"[5.000s][debug][gc,phases] GC(0)   {line}\n" for line in lines)
    profile = read(log, f"[5.000s][info][gc] GC(0) {YOUNG} 150M->50M(2048M) 200.000ms\n")
    assert account(profile, "by_work")["roots"] > 0.95 and codes(profile) == ["root_scanning"]


def test_a_record_of_jdk_8_stops_the_application_for_its_real_time():
    line = "{:.3f}: [GC (Allocation Failure) [PSYoungGen: 900K->30K(1000K)] 900K->300K(5000K), 0.0390000 secs]"
    line += " [Times: user=0.15 sys=0.00, real={} secs]\n"
    profile = report("-", input="".join(line.format(10 * i, 3.87 if i == 4 else 0.04) for i in range(1, 9)))
    assert profile["pauses"]["max_ns"] == 39 * MS
    assert (profile["worst_stops"][0]["stopped_ns"], codes(profile)) == (3870 * MS, ["log_io"])


def test_the_real_time_of_a_concurrent_phase_is_no_stop():
    log = "1.000: [GC (Allocation Failure) [ParNew: 900K->30K(1000K), 0.03 secs] 900K->300K(5000K), 0.0390000 secs]\n"
    log += "5.000: [CMS-concurrent-mark: 3.000/3.870 secs] [Times: user=0.15 sys=0.00, real=3.87 secs]\n"
    assert report("-", input=log)["costs"]["stopped_ns"] == 39 * MS


def test_a_window_charges_only_what_lies_in_it():
    profile = report("-", "--from", "2.9s", "--to", "5.5s", input=HEADER + "".join(steady(200, 9)))
    assert profile["costs"]["stopped_ns"] == profile["safepoints"]["stopped_ns"] == pytest.approx(500 * MS, rel=0.03)


@pytest.mark.parametrize("name", ["jdk25-g1.jfr", "jdk25-g1-workers.log", "jdk8-g1.log"])
def test_logs_and_recordings_are_split_alike(name):
    profile = report("-", input=sample(name), text=False)
    assert account(profile, "by_reason")["young"] > 0.2 and account(profile, "by_work")["copying"] > 0.1
    assert account(profile, "by_reason").get("unknown", 0) < 0.01


def test_counters_have_an_account_and_no_all_clear():
    profile = report(ROOT / "tests/data/hsperfdata/jdk17-g1.hsperfdata")
    assert account(profile, "by_reason") == {"unknown": 1} and state(profile) == "unjudged"


def test_a_log_of_one_line_is_not_healthy_and_passes_no_gate():
    log = "[0.008s][info][gc] Using G1\n"
    assert state(report("-", input=log)) == "unjudged"
    for rule in (["--max", "pause_max=1s"], ["--max", "full_collections=0"], ["--forbid", "out_of_memory"]):
        result = gcmeter("check", "--candidate", "-", *rule, input=log)
        assert result.returncode == 3 and "PASS" not in result.stdout


def test_a_brief_excerpt_is_not_healthy():
    excerpt = [pause(i, 500 + i, ms=10, user=0.04) for i in range(40, 100)]
    assert [state(report("-", input="".join(part))) for part in (excerpt[:5], excerpt)] == ["unjudged", "healthy"]


@pytest.mark.parametrize(
    "goal, expected",
    [
        ("pause_max=30ms", []),
        ("pause_max=10ms", ["long_stop"]),
        ("pause_total=2s", []),
        ("pause_total=1s", ["goal_missed"]),
    ],
)
def test_goals_are_the_users_own_limits_for_a_log_and_for_its_profile(goal, expected):
    log = HEADER + "".join(steady(20))
    for text in (log, json.dumps(report("-", input=log))):
        assert codes(report("-", "--goal", goal, input=text)) == expected


def test_a_lax_goal_allows_long_stops_and_one_that_cannot_be_measured_is_not_met():
    log = HEADER + pause(end=100, ms=800, user=3.1)
    assert codes(report("-", input=log)) == ["long_stop"]
    assert state(report("-", "--goal", "pause_max=1s", input=log)) == "healthy"
    assert state(report("-", "--goal", "pause_max=1s", "--goal", "gc_cpu=1s", input=log)) == "unjudged"


def test_the_text_has_the_verdict_of_the_json_and_the_account():
    log = HEADER + "".join(steady(180))
    text = " ".join(gcmeter("report", "-", input=log).stdout.split())
    assert text.startswith("Verdict: " + report("-", input=log)["verdict"]["text"])
    assert "Stopped for young collections 100.0%" in text and "Time went to copying 9" in text


def test_the_live_set_is_that_of_the_time_when_most_was_alive():
    sizes = [100, 700, 110, 108, 108]
    profile = read(*(full(i, 10 + 10 * i, size) for i, size in enumerate(sizes)))
    assert profile["heap"]["live_bytes"] == 700 << 20
    grown = read(full(0, 1, 60), *(pause(i, 1 + i, ms=5, user=0.02, after=50 * i) for i in range(1, 10)))
    assert "live_bytes" not in grown["heap"]


def test_no_option_may_lower_a_limit_that_the_log_does_not_show():
    [finding, *_] = report(DEFAULTS / "larger-heap-not-shown.log")["findings"]
    assert finding["options"] == [] and "unless yours is larger" in finding["remedy"]


def test_a_smaller_heap_comes_with_a_soft_limit_that_fits(java):
    [finding] = report(DEFAULTS / "zgc-soft-max.log")["findings"]
    # Only the JVM's check of its options matters here, so the heap is not committed.
    options = [option for option in finding["options"] if not option.startswith("-Xms")]
    command = java("-Xmx24102m", "-XX:SoftMaxHeapSize=21691m", *options, "-version", release=21, collector="zgen")
    assert gcmeter("run", "--", *command).returncode == 0


def test_two_full_collections_in_an_empty_heap_are_no_sign_of_a_lack_of_memory():
    log = "".join(f"0.{at}: [Full GC 1700K->1650K(81000K), 0.0200 secs]\n" for at in (100, 121))
    assert "out_of_memory" not in report("-", input=log)


def test_metaspace_is_not_at_a_limit_that_the_flags_do_not_set():
    flags = "CommandLine flags: -XX:InitialHeapSize=268435456 -XX:MaxHeapSize=268435456 {}-XX:+UseG1GC\n"
    line = "{}.000: [Full GC (Metadata GC Threshold) 90M->20M(256M), 0.1000000 secs]\n"
    for limit, expected in (("", False), ("-XX:MaxMetaspaceSize=33554432 ", True)):
        log = flags.format(limit) + "".join(line.format(i) for i in (1, 5))
        assert ("metaspace_limit" in codes(report("-", input=log))) == expected


def test_collections_with_no_trigger_count_among_all():
    young = [f"{i}.000: [GC 900K->300K(5000K), 0.0010 secs]\n" for i in range(1, 91)]
    asked = [f"{i}.000: [Full GC (System) 900K->300K(5000K), 0.3000 secs]\n" for i in range(91, 99)]
    assert "8 of 98 collections" in report("-", input="".join(young + asked))["findings"][0]["evidence"]
