"""The table of collections, and the figures on the tail of the pauses."""

import csv
import io
import math
import random

import pytest

from harness import MS, ROOT, gcmeter, report, run

LINE = "[{:.3f}s][info][gc] GC({}) Pause Young (Normal) ({}) {}M->10M(256M) {:.3f}ms\n"


def rows_of(*arguments, **options):
    result = gcmeter("report", *arguments, "--csv", "-", **options)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("run,gc_id,time,uptime_s,kind,name,trigger,duration_ms,")
    return list(csv.DictReader(io.StringIO(result.stdout), strict=True))


def check_against(rows, profile):
    pauses = [round(float(row["duration_ms"]) * MS) for row in rows if row["kind"] == "pause"]
    assert (len(pauses), sum(pauses)) == (profile["pauses"]["count"], profile["pauses"]["total_ns"])
    order = [(int(row["run"]), float(row["uptime_s"] or 0)) for row in rows]
    assert order == sorted(order)
    cycles = [(row["run"], row["gc_id"]) for row in rows if row["kind"] == "concurrent" and row["gc_id"]]
    assert len(cycles) == len(set(cycles))


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/data/*/*.gz")), ids=lambda path: path.name)
def test_each_pause_is_there_once_and_in_order(path):
    rows, profile = rows_of(path), report(path)
    check_against(rows, profile)
    numbered = {bool(row["gc_id"]) for row in rows if row["kind"] == "concurrent"}
    assert numbered != {True, False}
    if profile["heap"]:
        assert str(profile["heap"]["after_last_bytes"]) in [row["heap_after_bytes"] for row in rows]


def test_a_run_and_its_two_files_give_the_same_rows(java, tmp_path):
    command = java(
        "-Xlog:gc*:file=gc.log:time,uptime,level,tags",
        "-XX:StartFlightRecording=filename=gc.jfr",
        "Churn",
        "400mb",
        "1",
        "16",
    )
    live = run(command, "--csv", "live.csv", cwd=tmp_path).profile
    check_against(list(csv.DictReader(io.StringIO((tmp_path / "live.csv").read_text()))), live)
    rows = rows_of("gc.log", "gc.jfr", "gc.log", cwd=tmp_path)
    check_against(rows, live)
    young = next(row for row in rows if row["name"].startswith("Pause Young"))
    assert int(young["eden_before_bytes"]) > 0 and young["time"].endswith("Z") and float(young["user_ms"]) >= 0


def test_text_stays_text_in_a_spreadsheet():
    triggers = ["=1+1", "@SUM", 'a, "b"', "x;=2", "-3"]
    rows = rows_of("-", input="".join(LINE.format(i + 1, i, text, 50, 5) for i, text in enumerate(triggers)))
    assert [row["trigger"] for row in rows] == ["'=1+1", "'@SUM", 'a, "b"', "x;'=2", "'-3"]


def test_more_rows_than_are_sorted_at_once():
    log = "".join(LINE.format(1 + i / 10, i, "G1 Evacuation Pause", 50, 5) for i in range(40_000))
    assert [int(row["gc_id"]) for row in rows_of("-", input=log)] == list(range(40_000))


def test_a_profile_has_no_rows():
    result = gcmeter("report", ROOT / "tests/data/formats/profile-1.json", "--csv", "-")
    assert result.returncode == 2 and "--csv needs the original" in result.stderr


@pytest.mark.parametrize("seed", range(3))
def test_quantiles_counts_and_the_worst_minute(seed):
    generator = random.Random(seed)
    times = [round(min(generator.lognormvariate(2, 2), 1900), 3) for _ in range(1500)] + [10, 100, 1000]
    sizes = [110 if 700 <= i < 730 else 20 for i in range(len(times))]
    log = "".join(LINE.format(2 * i + 2, i, "G1 Evacuation Pause", sizes[i], ms) for i, ms in enumerate(times))
    profile = report("-", input=log)
    for name, share in [("p75_ns", 0.75), ("p95_ns", 0.95), ("p999_ns", 0.999)]:
        assert profile["pauses"][name] == pytest.approx(sorted(times)[math.ceil(share * len(times)) - 1] * MS, rel=0.01)
    for name, limit in [("over_10ms_count", 10), ("over_100ms_count", 100), ("over_1s_count", 1000)]:
        assert profile["pauses"][name] == sum(ms > limit for ms in times)
    minute = profile["worst_minute"]
    assert minute["pause_share"] == pytest.approx(max(sum(times[i : i + 30]) for i in range(len(times))) / 60_000)
    assert minute["allocated_bytes_per_second"] == 50 << 20
    assert minute["allocated_from_ns"] == pytest.approx(1398e9, abs=2e9)
