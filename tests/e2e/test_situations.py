"""Each fault is planted in a real JVM. It must be named from every source, and our options must cure it."""

import json
import sys

import pytest

import jdks
from harness import GCMETER, ROOT, gcmeter, need_jdk, report, run, sample

sys.path.append(str(ROOT / "bench"))
from situation_list import SITUATIONS  # noqa: E402
from situations import Trial, memory_limit  # noqa: E402


@pytest.mark.alone
@pytest.mark.parametrize("name", [name for name, each in SITUATIONS.items() if not each.is_slow])
def test_the_reason_is_named_and_the_options_cure_it(classes, tmp_path, name):
    situation = SITUATIONS[name]
    release, collector = situation.on.split()[0].split(":")
    try:
        with memory_limit(situation.memory_limit_mb):
            pass
    except OSError:
        pytest.skip("needs permission to make a cgroup with a memory limit")
    chosen = [] if collector == "default" else jdks.COLLECTORS[collector][2]
    java = [need_jdk(int(release)).tool("java"), *chosen, "-cp", str(classes)]
    assert Trial(GCMETER, java, int(release), situation, tmp_path).faults() == []


def pools(profile):
    return {pool["name"]: pool for pool in profile["heap"]["pools"]}


@pytest.mark.parametrize("release, collector", [(17, "g1"), (21, "parallel"), (11, "parallel"), (8, "g1")])
def test_pools_agree_between_the_log_the_recording_and_the_counters(java, tmp_path, release, collector):
    log = ["-Xloggc:gc.log", "-XX:+PrintGCDetails"] if release == 8 else ["-Xlog:gc*:file=gc.log"]
    others = ["-XX:StartFlightRecording=filename=gc.jfr", "-XX:PerfDataSaveFile=counters"]
    command = java(*log, *others, "Churn", "600mb", "1", "16", release=release, collector=collector)
    assert run(command, "--no-log", cwd=tmp_path).returncode == 0
    profiles = [report(tmp_path / name) for name in ("gc.log", "gc.jfr", "counters")]
    assert [profile["heap"]["max_bytes"] for profile in profiles] == [128 << 20] * 3
    logged, *others = (pools(profile)["old"]["after_last_bytes"] for profile in profiles)
    assert logged > 8 << 20 and others == [pytest.approx(logged, abs=4 << 20)] * 2
    assert pools(profiles[0])["eden"]["before_max_bytes"] > 8 << 20
    assert "-XX:MaxHeapSize=134217728" in profiles[1]["subject"]["options"]


def test_the_age_table(java):
    heap = run(java("Churn", "300mb", "1", "8", collector="serial")).profile["heap"]
    assert heap["ages"][0]["age"] == 1 and heap["ages"][0]["mean_bytes"] > 100_000
    assert 1 <= heap["tenuring_threshold"] <= 15


def test_zgcs_heap_counts_once_in_peak_rss(java):
    command = java("-Xms256m", "-Xmx256m", "Churn", "1500mb", "1", "32", release=17, collector="zgc")
    assert 200 << 20 < run(command).profile["peak_rss_bytes"] < 400 << 20


CROWDED = "[0.005s][info][gc] Using Parallel\n[0.005s][info][gc,init] Memory: {}M\n"
CROWDED += "[0.005s][info][gc,init] Heap Max Capacity: 1G\n"
CROWDED += "".join(
    f"[{i + 1}.000s][info][gc] GC({i}) Pause Full (Ergonomics) 990M->900M(1024M) 900.0ms\n" for i in range(9)
)


@pytest.mark.parametrize(
    "memory, options", [(64000, ["-Xms2304m", "-Xmx2304m"]), (3000, ["-Xms2g", "-Xmx2g"]), (1400, [])]
)
def test_a_heap_size_respects_the_memory_that_there_is(memory, options):
    [finding] = report("-", input=CROWDED.format(memory))["findings"]
    assert (finding["code"], finding["options"]) == ("full_collections", options)


def test_the_verdict_comes_first_and_says_which_jvm():
    text = gcmeter("report", "-", input=sample("jdk25-g1.log").decode() + CROWDED.format(64000)).stdout
    verdict = " ".join(text.split("\n\n")[0].split())
    assert verdict.startswith("Verdict: The heap is too small for its live set, in run ")
    assert verdict.endswith("-Xms2304m -Xmx2304m")


def test_a_short_run_with_a_high_share_is_not_called_healthy():
    lines = [
        f"[{(i + 1) / 10:.3f}s][info][gc] GC({i}) Pause Young (Normal) (G1 Evacuation Pause) 60M->9M(256M) 30.0ms\n"
        for i in range(20)
    ]
    assert gcmeter("report", "-", input="".join(lines)).stdout.startswith("Verdict: Too short to judge.")


def test_a_small_finding_does_not_hide_the_high_share_of_a_short_run():
    line = "[{:.3f}s][info][gc] GC({}) Pause Young (Normal) (G1 Evacuation Pause) 60M->9M(256M) 30.0ms\n"
    stop = '[{:.3f}s][info][safepoint] Safepoint "{}", Reaching safepoint: 5 ns, Total: {} ns\n'
    log = "".join(
        line.format(i / 10, i) + stop.format(i / 10, "G1CollectForAllocation", 30_100_000) for i in range(1, 50)
    )
    log += stop.format(5.5, "ThreadDump", 90_000_000)
    verdict = " ".join(gcmeter("report", "-", input=log).stdout.split("\n\n")[0].split())
    assert "other than GC" in verdict and "too short to judge" in verdict


def test_zgcs_live_set_is_that_of_both_generations_and_its_limit_is_read_on_jdk_11():
    assert report("-", input=sample("jdk25-zgen.log").decode())["heap"]["live_bytes"] == 52 << 20
    excerpt = [line for line in sample("jdk11-zgc.log").decode().splitlines(True) if " GC(" in line]
    assert report("-", input="".join(excerpt))["heap"]["max_bytes"] == 256 << 20


def test_figures_that_are_unknown_or_impossible_are_not_shown():
    for name in ("jdk25-g1.log", "jdk11-cms.log", "jdk17-shenandoah.log"):
        profile = report("-", input=sample(name).decode())
        assert all(phase["worker_ns"] != 0 or phase["per_worker"] for phase in profile["phases"])
        assert "Pacing" not in json.dumps(profile["phases"])
    aborted = ["Concurrent Mark Cycle", "Concurrent Mark From Roots 5.000ms", "Concurrent Mark 6.000ms"]
    aborted += ["Concurrent Mark From Roots 50.000ms", "Concurrent Mark Abort", "Concurrent Mark Cycle 60.000ms"]
    log = "[0.005s][info][gc] Using G1\n" + "".join(f"[1.000s][info][gc] GC(1) {line}\n" for line in aborted)
    totals = {phase["path"][-1]: phase["total_ns"] for phase in report("-", input=log)["phases"]}
    assert totals["Concurrent Mark"] == totals["Concurrent Mark From Roots"] == 55_000_000


def test_a_promotion_failure_without_an_id():
    log = "[1.000s][info][gc,promotion] Promotion failed\n"
    log += "[1.100s][info][gc] GC(4) Pause Young (Allocation Failure) 90M->95M(125M) 100.000ms\n"
    assert report("-", input=log)["worst_stops"][0]["pauses"][0]["failure"] == "promotion failure"
