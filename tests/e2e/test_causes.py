"""Causes and findings, on small logs whose right answers are plain to see, and `explain`."""

import json
import random
import re

import pytest

from harness import codes, gcmeter, report, sample
from small_logs import HEADER, full, pause, read, safepoint


@pytest.mark.parametrize(
    "log, cause, proof",
    [
        (pause(ms=41, user=0.15, reach=2400), "time_to_safepoint", "2.40 s to reach"),
        (pause(user=0.05), "cpu_starved", "starved by other work or throttled"),
        (pause(user=0.1, system=0.66), "kernel_time", "0.66 s of system time"),
        (pause(termination=140), "worker_imbalance", "4 workers spent 140 ms in termination"),
        (pause(), "gc_work", "Object Copy took 194 ms"),
        (pause(ms=5) + safepoint(9, "ThreadDump", 0.1, 300), "other_operation", "ThreadDump"),
        (pause(user=0.01, system=0.08), "kernel_time", "they waited for swap, a disk or a CPU"),
        ("[5.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->5M(20M) 300.0ms\n", "unknown", "CPU"),
        # Workers without a CPU keep the others in termination.
        (pause(user=0.06, termination=140), "cpu_starved", "real time"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_stop_gets_its_cause_with_the_proof_and_a_remedy(log, cause, proof):
    profile = read(log)
    stop = profile["worst_stops"][0]
    assert stop["cause"] == cause
    assert proof in " ".join(stop["evidence"])
    assert stop["remedy"]
    assert codes(profile) == ([] if cause in ("gc_work", "unknown") else [cause])


def test_the_trigger_is_kept_apart_from_the_cause():
    profile = read(pause(title="Pause Young (Concurrent Start) (G1 Humongous Allocation)"))
    stop = profile["worst_stops"][0]
    assert (stop["cause"], stop["trigger"]) == ("gc_work", "G1 Humongous Allocation")
    assert "G1HeapRegionSize" in stop["remedy"]


def test_a_remedy_fits_the_collector():
    slow = pause(ms=41, user=0.15, reach=2400)
    serial = report("-", input=HEADER.replace("G1", "Serial") + safepoint(5, "GenCollectForAllocation", 2400, 41))
    assert "UseCountedLoopSafepoints" in serial["worst_stops"][0]["remedy"]
    assert "UseCountedLoopSafepoints" not in read(slow)["worst_stops"][0]["remedy"]


def test_a_stop_is_judged_by_itself_and_the_run_by_what_costs_most():
    late = pause(end=20.3, ms=20, user=0.07, number=9).splitlines(True)
    late = [line.replace("[20.300s]", "[20.000s]").replace("[20.280s]", "[19.980s]") for line in late[:-2]] + late[
        -2:-1
    ]
    starved = [pause(i, 1 + i, ms=100, user=0.02) for i in range(9)]
    profile = read(*starved, *late, safepoint(20.3, "G1CollectForAllocation", 0.05, 320))
    assert profile["worst_stops"][0]["cause"] == "log_io"
    assert codes(profile) == ["cpu_starved", "log_io"]


def test_a_second_cause_is_named_where_two_share_a_stop():
    stop = read(pause(ms=100, user=0.02, reach=85))["worst_stops"][0]
    assert (stop["cause"], stop["second_cause"]) == ("cpu_starved", "time_to_safepoint")
    assert [row["name"] for row in stop["by_work"][:2]] == ["waiting", "reaching"]


def test_a_healthy_log_says_that_nothing_stands_out():
    log = HEADER + "".join(pause(i, 1 + i, ms=20, user=0.07) for i in range(60))
    assert "Nothing stands out" in gcmeter("report", "-", input=log).stdout


@pytest.mark.parametrize(
    "after, expected",
    [
        (lambda i: 100 + 10 * i, ["live_set_growing"]),
        (lambda i: 100 + 10 * (i % 7), []),
        (lambda i: 100 + 30 * min(i, 12), []),
    ],
    ids=["leak", "sawtooth", "warm-up"],
)
def test_only_a_live_set_that_keeps_growing_is_a_finding(after, expected):
    assert codes(read(*(full(i, 10 + 10 * i, after(i)) for i in range(60)))) == expected


@pytest.mark.parametrize("cycles, leaked_mb, least, most", [(40, 0, 0, 0), (200, 4, 75, 100)])
def test_the_garbage_that_concurrent_cycles_leave_is_not_taken_for_a_leak(cycles, leaked_mb, least, most):
    line = "[{}.000s][info][gc] GC({}) Garbage Collection (Allocation Rate) 2000M(98%)->{}M(50%)\n"

    def log(seed):
        chance = random.Random(seed)
        lines = [line.format(i + 1, i, 600 + leaked_mb * i + min(chance.randrange(900), 600)) for i in range(cycles)]
        return "[0.005s][info][gc] Using The Z Garbage Collector\n" + "".join(lines)

    assert least <= sum("live_set_growing" in codes(report("-", input=log(seed))) for seed in range(100)) <= most


def test_full_collections_are_a_finding_when_they_run_back_to_back():
    assert codes(read(*(full(i, 5 + 0.04 * i, 1900) for i in range(6)))) == ["full_collections"]
    assert codes(read(*(full(i, 5 + 0.04 * i, 1900, "System.gc()") for i in range(6)))) == ["explicit_gc"]


def test_a_leak_is_found_after_it_has_filled_the_heap():
    def filling(ceiling):
        return codes(read(*(full(i, 10 + 10 * i, min(100 + 42 * i, ceiling)) for i in range(60))))

    assert filling(1940) == ["live_set_growing"]
    assert filling(1600) == []


@pytest.mark.parametrize(
    "title, ms, expected, remedy",
    [
        ("Pause Full (System.gc())", 30, ["explicit_gc"], "System.gc()"),
        ("Pause Full (System.gc())", 10, ["explicit_gc"], "System.gc()"),
        ("Pause Young (Concurrent Start) (G1 Humongous Allocation)", 10, ["humongous"], "regions of 32.0 MiB"),
        (None, 10, ["young_too_small"], "MaxGCPauseMillis"),
    ],
)
def test_many_short_collections_that_need_not_happen_are_a_finding(title, ms, expected, remedy):
    profile = read(*(pause(i, 0.06 * (i + 1), ms=ms, user=ms / 250, title=title) for i in range(80)))
    assert codes(profile) == expected
    for finding in profile["findings"]:
        assert remedy in finding["remedy"] and finding["facts"]["count"] == 80


def test_a_stop_whose_pause_may_be_cut_off_is_not_blamed_on_another_operation():
    stopped = "{:.3f}: Total time for which application threads were stopped: {} seconds\n"
    young = "901.000: [GC (Allocation Failure)  900K->300K(5000K), 0.0100 secs]\n" + stopped.format(901.011, 0.011)
    for log, cause in [
        (stopped.format(900.2, 0.18) + young, "unknown"),
        (young + stopped.format(902.2, 0.18), "other_operation"),
    ]:
        assert report("-", input=log)["worst_stops"][0]["cause"] == cause


def test_a_full_collection_of_shenandoah_is_a_failure():
    log = """[0.1s][info][gc] Using Shenandoah
[1.1s][info][gc] Trigger: Handle Allocation Failure
[1.3s][info][gc] GC(0) Pause Full 60M->42M(64M) 154.759ms
"""
    profile = report("-", input=log)
    assert codes(profile) == ["heap_exhausted"]
    assert (
        "Raise -Xmx" in profile["worst_stops"][0]["remedy"] and "heap of at least" in profile["findings"][0]["remedy"]
    )


def test_allocation_stalls_are_a_finding():
    log = """[0.1s][info][gc] Using The Z Garbage Collector
[1.0s][info][gc,phases] GC(0) Pause Mark Start 0.010ms
[1.5s][info][gc] Allocation Stall (main) 400.000ms
"""
    assert codes(report("-", input=log)) == ["allocation_stalls"]
    assert "waited for memory" in gcmeter("explain", "-", input=log).stdout


def test_explain_places_a_stop_in_its_own_run():
    text = gcmeter("explain", "-", input=HEADER + pause(end=100, ms=100) + HEADER + pause(end=5.2)).stdout
    assert "run 2 of 2" in text and ", at 5.00 s" in text
    assert re.findall(r", run (\d)$", text, re.M) == ["2", "1"]


def test_explain_takes_the_longest_stop_apart():
    text = gcmeter("explain", "-", input=sample("jdk25-g1-workers.log").decode()).stdout
    for part in ("GC(0) Pause Young", "Evidence", "Reaching the safepoint", "Evacuate Collection Set"):
        assert part in text
    assert len(re.findall(r"Worker \d +[\d.]+ ms +\|#+", text)) == 4
    assert max(map(len, text.splitlines())) <= 80


def test_explain_shows_a_whole_cycle():
    text = gcmeter("explain", "-", "--gc", 3, input=sample("jdk25-genshen.log").decode()).stdout
    assert set(re.findall(r"GC\((\d+)\)", text)) == {"3"}
    assert text.index("Pause Init Mark") < text.index("Concurrent Marking") < text.index("Pause Final Mark")


def test_a_saved_profile_explains_its_stops_as_the_log_does_and_refuses_others():
    log = HEADER + "".join(pause(i, 1 + i, ms=100 + i, termination=70) for i in range(30))
    saved = json.dumps(report("-", input=log))
    from_log, from_profile = (gcmeter("explain", "-", "--stop", 2, input=text).stdout for text in (log, saved))
    assert "GC(28)" in from_log.splitlines()[2]
    assert from_profile.splitlines()[1:] == from_log.splitlines()[1:]
    for text, arguments, message in [
        (saved, ["--gc", 1], "original log"),
        (log, ["--gc", 30], "no GC(30)"),
        (log, ["--stop", 21], "only the 20 longest"),
    ]:
        result = gcmeter("explain", "-", *arguments, input=text)
        assert result.returncode == 2 and message in result.stderr
