"""`gcmeter report` on small logs whose right answers are plain to see, and on Shenandoah's own sums."""

import re
from collections import defaultdict

import pytest

from harness import MS, gcmeter, groups, phases, report, sample, warnings


def read(text, *arguments):
    return report("-", *arguments, input=text.lstrip("\n"))


def pauses(profile):
    return profile["pauses"]["count"], profile["pauses"]["total_ns"] / MS, profile["pauses"]["max_ns"] / MS


LOGS = {
    "full inside young": (
        "serial",
        (1, 30, 30),
        """
[1.000s][info][gc] Using Serial
[2.000s][info][gc] GC(4) Pause Full (Allocation Failure) 90M->50M(125M) 25.000ms
[2.001s][info][gc] GC(3) Pause Young (Allocation Failure) 99M->50M(125M) 30.000ms
""",
    ),
    "full after young": (
        "serial",
        (2, 55, 30),
        """
[1.000s][info][gc] Using Serial
[2.000s][info][gc] GC(3) Pause Young (Allocation Failure) 99M->90M(125M) 30.000ms
[2.025s][info][gc] GC(4) Pause Full (Allocation Failure) 90M->50M(125M) 25.000ms
""",
    ),
    "scavenge inside remark": (
        "cms",
        (2, 13, 9),
        """
[1.0s] GC(2) Pause Young (Allocation Failure) 9M->5M(20M) 4.000ms
[2.0s] GC(3) Pause Young (CMS Final Remark) 9M->5M(20M) 6.000ms
[2.1s] GC(1) Pause Remark 9M->5M(20M) 9.000ms
""",
    ),
    "sub-phases that are called pauses": (
        "zgc",
        (1, 0.5, 0.5),
        """
[1,000s] GC(0) Pause Roots Setup (VM Thread) 0,100ms
[1,000s] GC(0) Pause Roots (ZWorker#1) 0,300ms
[1,001s] GC(0) Pause Mark Start 0,500ms
[1,900s] GC(0) Concurrent Mark 899,000ms
""",
    ),
    "brief pauses that come again within a moment": (
        "zgc",
        (9, 0.048, 0.014),
        """
[0.100s][info][gc] Using The Z Garbage Collector
[0.922s][info][gc,phases] GC(8) Y: Pause Mark Start 0.006ms
[0.923s][info][gc,phases] GC(8) Y: Pause Mark End 0.007ms
[0.923s][info][gc,phases] GC(8) Y: Pause Relocate Start 0.002ms
[0.923s][info][gc,phases] GC(8) Y: Pause Mark Start (Major) 0.003ms
[0.923s][info][gc,phases] GC(8) Y: Pause Mark End 0.003ms
[0.923s][info][gc,phases] GC(8) Y: Pause Relocate Start 0.002ms
[0.926s][info][gc,phases] GC(8) O: Pause Mark End 0.004ms
[0.927s][info][gc,phases] GC(8) O: Pause Mark End 0.014ms
[0.927s][info][gc,phases] GC(8) O: Pause Relocate Start 0.007ms
""",
    ),
    "after output with no line end": (
        "g1",
        (1, 2, 2),
        """
progress: 50%[0.5s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->5M(20M) 2.000ms
[main] INFO Pause Young took 77.000ms
""",
    ),
    "concurrent mode failure": (
        "cms",
        (1, 900, 900),
        """
7.100: [GC (Allocation Failure) 7.100: [ParNew: 9K->9K(9K), 0.0000200 secs]7.100: [CMS7.300: [CMS-concurrent-sweep: 0.100/0.400 secs] [Times: user=0.4 sys=0.1, real=0.4 secs]
 (concurrent mode failure): 80K->40K(90K), 0.8000000 secs] 89K->40K(99K), [Metaspace: 3K->3K(9K)], 0.9000000 secs] [Times: user=0.9 sys=0.0, real=0.9 secs]
""",
    ),
    "a pause that starts inside a concurrent record": (
        "cms",
        (1, 20, 20),
        """
1.500: [CMS-concurrent-mark: 1.600: [GC 1.600: [ParNew0.100/0.200 secs]
: 9K->1K(9K), 0.0190000 secs] 50K->42K(99K), 0.0200000 secs]
""",
    ),
    "scavenge inside legacy remark": (
        "cms",
        (1, 30, 30),
        """
3.000: [GC[YG occupancy: 5 K (9 K)]3.000: [GC 3.000: [ParNew: 5K->1K(9K), 0.0100000 secs] 50K->46K(99K), 0.0110000 secs] [Times: user=0.0 sys=0.0, real=0.0 secs]
3.011: [Rescan (parallel) , 0.0150000 secs] [1 CMS-remark: 45K(90K)] 46K(99K), 0.0300000 secs]
""",
    ),
    "output inside a record": (
        "serial",
        (1, 5, 5),
        """
1.000: [GC (Allocation Failure) 1.000: [DefNew
[worker-1] done in [3 secs], items [1, 2
tail of a list]
: 9K->1K(9K), 0.0040000 secs] 50K->42K(99K), 0.0050000 secs]
""",
    ),
    "a class histogram inside": (
        "parallel",
        (1, 700, 700),
        """
1.000: [Full GC (Ergonomics) 1.000: [Class Histogram (before full gc):
   1:   100   2000  [C
, 0.2000000 secs][PSYoungGen: 5K->0K(9K)] 50K->20K(99K), 0.7000000 secs]
""",
    ),
    "phases of a full collection on lines of their own": (
        "parallel",
        (1, 40, 40),
        """
0.440: [Full GC (Ergonomics) 0.440: [marking phase0.440: [par mark, 0.0100000 secs]
, 0.0110000 secs]
0.451: [summary phase, 0.0000083 secs]
 [PSYoungGen: 5K->0K(9K)] 50K->20K(99K), 0.0400000 secs]
""",
    ),
    "a prediction is no duration": (
        "g1",
        (1, 5, 5),
        """
1.000: [GC pause (young) 1.000: [G1Ergonomics (CSet Construction) finish choosing CSet, target pause time: 200.00 ms]
, 0.0050000 secs]
""",
    ),
    "a young pause alone names no collector": (
        None,
        (1, 2, 2),
        """
[5.0s][info][gc,start] GC(7) Pause Young (Allocation Failure)
[5.0s][info][gc] GC(7) Pause Young (Allocation Failure) 9M->5M(20M) 2.000ms
12:00:00 WARN Monitor - last: GC(3) Pause Full (System.gc()) 9M->5M(20M) 900.000ms
""",
    ),
    "Shenandoah on 8": (
        "shenandoah",
        (1, 3.5, 3.5),
        """
2.469: [Pause Init Mark (process weakrefs), start]
2.472: [Pause Init Mark (process weakrefs), 3.500 ms]
3.338: [Concurrent marking 10M->12M(99M), 866.000 ms]
""",
    ),
    "no details and no stamps": (
        None,
        (2, 12, 10),
        "[GC 9K->5K(20K), 0.0020000 secs]\n[Full GC 9K->2K(20K), 0.0100000 secs]",
    ),
}


@pytest.mark.parametrize("name", LOGS)
def test_what_counts_as_a_pause(name):
    collector, expected, text = LOGS[name]
    profile = read(text)
    assert (profile["subject"]["collector"], pauses(profile), len(profile["runs"])) == (collector, expected, 1)


G1 = """
[2026-01-31T12:00:00.010+0000][0.010s][info][gc] Using G1
[2026-01-31T12:00:00.011+0000][0.011s][info][gc,init] Heap Region Size: 1M
[2026-01-31T12:00:01.000+0000][1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 50M->10M(256M) 10.000ms
[2026-01-31T12:00:01.001+0000][1.001s][info][safepoint] Safepoint "G1CollectForAllocation", Time since last: 1 ns, Reaching safepoint: 1000000 ns, At safepoint: 11000000 ns, Total: 12000000 ns
[2026-01-31T12:00:03.000+0000][3.000s][info][gc,phases] GC(1)   Evacuate Collection Set: 15.0ms
[2026-01-31T12:00:03.000+0000][3.000s][debug][gc,phases] GC(1)     Ext Root Scanning (ms):   Min: 1.0, Avg: 1.5, Max: 2.0, Diff: 1.0, Sum: 3.0, Workers: 2
[2026-01-31T12:00:03.000+0000][3.000s][trace][gc,phases] GC(1)       Thread Roots (ms):   Min: 1.0, Avg: 1.0, Max: 1.0, Diff: 0.0, Sum: 2.0, Workers: 2
[2026-01-31T12:00:03.000+0000][3.000s][debug][gc,phases] GC(1)     Termination (ms):   Min: 0.0, Avg: 4.0, Max: 8.0, Diff: 8.0, Sum: 8.0, Workers: 2
[2026-01-31T12:00:03.000+0000][3.000s][debug][gc,phases] GC(1)       Termination Attempts:   Min: 1, Avg: 3.5, Max: 6, Diff: 5, Sum: 7, Workers: 2
[2026-01-31T12:00:03.000+0000][3.000s][info][gc,heap] GC(1) Old regions: 4->10
[2026-01-31T12:00:03.000+0000][3.000s][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 110M->20M(256M) 20.000ms
[2026-01-31T12:00:03.030+0000][3.030s][info][gc] GC(2) Pause Full (System.gc()) 20M->6M(256M) 30.000ms
[2026-01-31T12:00:03.030+0000][3.030s][info][safepoint] Safepoint "G1CollectFull", Time since last: 1 ns, Reaching safepoint: 5000000 ns, At safepoint: 51000000 ns, Total: 56000000 ns
[2026-01-31T12:00:04.000+0000][4.000s][info][safepoint] Safepoint "ThreadDump", Time since last: 1 ns, Reaching safepoint: 90000000 ns, At safepoint: 1000000 ns, Total: 91000000 ns
"""


def test_every_figure_of_a_log():
    profile = read(G1)
    assert (profile["start_time"], profile["wall_ns"], pauses(profile)) == (
        "2026-01-31T12:00:00.000Z",
        4000 * MS,
        (3, 60, 30),
    )
    assert list(profile["safepoints"].values()) == [3, 159 * MS, 96 * MS, 91 * MS, 90 * MS]
    stops = [
        (stop["operation"], stop["start_ns"] / MS, [pause["gc_id"] for pause in stop["pauses"]])
        for stop in profile["worst_stops"]
    ]
    assert stops == [("ThreadDump", 3909, []), ("G1CollectFull", 2974, [1, 2]), ("G1CollectForAllocation", 989, [0])]
    assert {"window_ns": 100 * MS, "minimum": pytest.approx(0.44)} in profile["utilisation"]
    assert profile["triggers"] == [{"name": "G1 Evacuation Pause", "count": 2}, {"name": "System.gc()", "count": 1}]
    heap = {name: value / 2**20 for name, value in profile["heap"].items() if "bytes" in name}
    assert (heap["after_min_bytes"], heap["after_mean_bytes"], heap["after_max_bytes"]) == (6, 12, 20)
    assert (heap["allocated_bytes_per_second"], heap["promoted_bytes_per_second"]) == pytest.approx(
        (100 / 2.03, 6 / 2.03)
    )

    tree = phases(profile)
    young, evacuate = ("Pause Young (Normal)",), ("Pause Young (Normal)", "Evacuate Collection Set")
    assert [tree[young][field] / MS for field in ("total_ns", "gross_ns", "other_ns")] == [30, 38, 15]
    assert tree[evacuate]["worker_ns"] == 11 * MS
    assert tree[(*evacuate, "Ext Root Scanning", "Thread Roots")]["worker_ns"] == 2 * MS
    termination = tree[(*evacuate, "Termination")]
    assert (termination["items"], termination["per_worker"]["max_ns"], termination["total_ns"]) == (7, 8 * MS, None)


@pytest.mark.parametrize(
    "window, expected, wall",
    [
        (["--from", "2s"], (2, 50, 30), 2000),
        (["--to", "3010ms"], (3, 40, 30), 3010),
        (["--from", "2026-01-31T13:00:02+01:00", "--to", "2026-01-31T12:00:03.010Z"], (2, 30, 30), 1010),
    ],
)
def test_a_window(window, expected, wall):
    profile = read(G1, *window)
    assert (pauses(profile), profile["wall_ns"] / MS) == (expected, wall)


@pytest.mark.parametrize(
    "text, window, hint",
    [
        (G1, ["--from", "1h"], "nothing lies between"),
        (LOGS["full after young"][2], ["--from", "2026-01-31T12:00:00Z"], "no dates"),
        (LOGS["no details and no stamps"][2], ["--to", "1s"], "no time stamps"),
        (G1, ["--from", "2036-01-31T12:00:00"], "in this machine's zone"),
    ],
)
def test_a_window_that_cannot_be_had(text, window, hint):
    result = gcmeter("report", "-", *window, input=text)
    assert result.returncode == 2 and hint in result.stderr


def test_cycles_are_not_pauses_and_the_option_is_named():
    profile = read(
        "[0.1s][info][gc] Using The Z Garbage Collector\n[2.0s][info][gc] GC(0) Major Collection (Warmup) 9M(9%)->4M(4%) 0.080s\n"
        "[2.1s][info][gc] Allocation Stall (pool (main)) 12.500ms\n"
    )
    assert profile["pauses"] is None and "-Xlog:gc,gc+phases" in warnings(profile)["no_pauses"]
    assert profile["stalls"] == {"count": 1, "total_ns": 12.5 * MS, "max_ns": 12.5 * MS, "covered_ns": 12.5 * MS}


def test_the_cpu_table_of_jdk_26():
    rows = [
        "=== CPU time Statistics ====",
        "   Process",
        "     Total  8.0000  100.00  2.0",
        "     Garbage Collection  1.5000  18.75  0.4",
        "       GC Threads  1.2500  15.62  0.3",
        "       VM Thread  0.2500  3.12  0.1",
        "=" * 20,
    ]
    profile = read(G1 + "".join(f"[4.000s][info][cpu] {row}\n" for row in rows))
    assert (profile["cpu"]["process_ns"], profile["cpu"]["gc_ns"], profile["cpu"]["bound"]) == (
        8000 * MS,
        1500 * MS,
        "exact",
    )
    assert groups(profile)["gc_operations"]["cpu_ns"] == 250 * MS


def test_lines_that_are_not_understood_are_counted_and_placed():
    profile = read(
        G1
        + '[5.0s][info][gc] GC(3) Pause Full (System.gc()) 20M->6M(2\n[5.0s][info][safepoint] Safepoint "X", Total: 1'
    )
    assert pauses(profile) == (3, 60, 30)
    assert re.match("2 lines .* standard input:15", warnings(profile)["lines_not_understood"])


def test_pauses_that_take_longer_than_the_run_get_no_share_of_it():
    profile = read(
        "[1.000s][gc] GC(5) Pause Full (System.gc()) 900.000ms\n[1.100s][gc] GC(9) Pause Full (System.gc()) 900.000ms\n"
    )
    assert profile["wall_ns"] is None and "pauses_overlap" in warnings(profile)


def test_names_stay_text():
    text = gcmeter(
        "report", "-", "--all", input="[1s][gc] GC(0) Pause Young (\x1b]0;x\u202e) 9M->5M(20M) 2.000ms\n"
    ).stdout
    assert "\\x1b" in text and all(line.isprintable() for line in text.splitlines())


@pytest.mark.parametrize("name", ["jdk17-shenandoah.log", "jdk21-shenandoah.log", "jdk25-genshen.log"])
def test_shenandoahs_tables_add_up_to_its_table_at_exit(name):
    cycles, _, at_exit = sample(name).decode().partition("GC STATISTICS")
    expected, path = defaultdict(lambda: [0, 0]), []
    for indent, label, mean, count in re.findall(
        r"\] ( *)(\S.*?) += +[\d.]+ s \(a = +(\d+) us\) \(n = +(\d+)\)", at_exit
    ):
        if label == "Pacing":
            continue
        path[len(indent) // 2 :] = [re.sub(r" \([GN]\)", "", label)]
        row = expected[tuple(path), "gross_ns" if label.endswith("(G)") else "total_ns"]
        row[:] = row[0] + int(count), row[1] + int(count) * int(mean) * 1000

    tree = phases(read(cycles))
    assert {key for key, _ in expected} == set(tree) and len(tree) > 40
    for (key, field), (count, total) in expected.items():
        row = tree[key]
        assert row["count"] == count or key == ("Pacing",) or field == "gross_ns", key
        # Each row of either table is rounded to a microsecond.
        assert row["worker_ns" if row["per_worker"] else field] == pytest.approx(total, abs=1000 * (count + 1)), key


def test_a_line_that_only_resembles_a_runtime_stamp_changes_nothing():
    log = sample("jdk25-g1.log").decode()
    assert report("-", input=log + " abc-defghT and some more words\n")["pauses"] == report("-", input=log)["pauses"]


def test_records_of_jdk_7_with_other_output_glued_to_their_titles():
    profile = read(
        "1.000: [GC TLAB: gc thread: 0x00007f [id: 12] desired_size: 512KB slow allocs: 0  refill waste: 8192B\n"
        "TLAB totals: thrds: 1  refills: 9 max: 9 slow allocs: 0 max 0 waste:  1.0% gc: 10B max: 10B\n"
        "1.000: [ParNew: 9000K->900K(9900K), 0.0400000 secs] 9000K->1000K(99000K), 0.0410000 secs]\n"
        "2.000: [Full GC 2.000: [CMSCMS: Large block 0x00000007\n"
        ": 100K->90K(89100K), 0.2000000 secs] 5000K->90K(99000K), 0.2010000 secs]\n"
    )
    assert pauses(profile) == (2, 242, 201)
    assert {path[-1] for path in phases(profile)} == {"GC", "ParNew", "Full GC", "CMS"}


def test_shenandoahs_table_with_totals_of_workers():
    rows = [
        "All times are wall-clock times, except per-root-class counters, that are sum over",
        "Concurrent Evacuation            40000 us with 1.75x parallelism",
        "  CE: Work                       70000 us total, per worker: 30000, 40000, ---,",
    ]
    start = "[0.004s][info][gc] Using Shenandoah\n[1.000s][info][gc] GC(0) Concurrent evacuation 40.000ms\n"
    tree = phases(read(start + "".join(f"[1.001s][info][gc,stats] {row}\n" for row in rows)))
    assert [(row["total_ns"], row["per_worker"] and row["per_worker"]["max_ns"]) for row in tree.values()] == [
        (40 * MS, None),
        (None, 40 * MS),
    ]
