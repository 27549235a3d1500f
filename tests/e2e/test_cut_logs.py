"""A log that lacks some of a run is held against the JVM's counters."""

import json
import subprocess

import pytest

from harness import GCMETER, Child, gcmeter, need_tool, output_of, parse_profile, report, stat, wait_until
from harness import warnings

WORK = "churn 600mb 1 4"


@pytest.mark.parametrize("collector", ["g1", "parallel", "shenandoah"])
def test_stat_on_a_jvm_that_can_write_no_more(java, tmp_path, collector):
    command = java("-Xlog:gc*:file=gc.log::filecount=0", "-Xmn4m", "Scripted", collector=collector)
    with Child([need_tool("prlimit"), "--fsize=70000", *command], cwd=tmp_path, stderr=subprocess.DEVNULL) as jvm:
        for line in (WORK, "spin idle", "gc", "spin idle"):
            jvm.do(line)
        counted, logged = stat(jvm.pid), stat(jvm.pid, "--log")
    assert logged["pauses"]["bound"] == "lower" and "log_partial" in warnings(logged)
    if collector != "shenandoah":
        assert (logged["pauses"]["count"], logged["pauses"]["totals_bound"]) == (counted["pauses"]["count"], "exact")
        (tmp_path / "stat.json").write_text(json.dumps(logged))
        for budget, status in [("pause_total=1h", 0), ("pause_max=1h", 3), ("pause_max=1us", 1)]:
            assert gcmeter("check", "--candidate", tmp_path / "stat.json", "--max", budget).returncode == status


@pytest.mark.parametrize("release", [8, 17])
def test_a_window_outlasts_the_rotation_of_its_log(java, tmp_path, release):
    options = ["-Xlog:gc*,safepoint:file=gc.log::filecount=3,filesize=16k"]
    if release == 8:
        options = "-Xloggc:gc.log -XX:+PrintGCDetails -XX:+UseGCLogFileRotation -XX:NumberOfGCLogFiles=3".split()
        options += ["-XX:GCLogFileSize=8k"]
    with Child(java(*options, "Scripted", release=release, collector="parallel"), cwd=tmp_path) as jvm:
        jvm.do("gc")
        command = [GCMETER, "stat", jvm.pid, "--log", "--duration", "1h", "--json", "-"]
        with Child(command, ready=False) as watching:
            wait_until(lambda: "sigtimedwait" in open(f"/proc/{watching.pid}/wchan").read())
            before = stat(jvm.pid)["pauses"]["count"]
            for _ in range(150):
                jvm.do("gc")
                jvm.do("sleep 10")
            after = stat(jvm.pid)["pauses"]["count"]
            watching.terminate()
            profile = parse_profile(watching.stdout.read())
    assert report(*tmp_path.iterdir())["pauses"]["count"] < after - before
    assert (profile["pauses"]["count"], profile["pauses"]["bound"]) == (after - before, "exact")
    assert profile["pauses"]["max_ns"] > 0


@pytest.mark.parametrize("part", ["start", "end"])
def test_report_holds_a_log_against_saved_counters(java, tmp_path, part):
    log, counters = tmp_path / "gc.log", tmp_path / "counters"
    options = [f"-Xlog:gc,safepoint:file={log}:time,uptime", f"-XX:PerfDataSaveFile={counters}", "-Xmn4m"]
    output_of(java(*options, "Scripted", collector="serial"), input=WORK)
    whole, lines = report(log), log.read_text().splitlines(keepends=True)
    log.write_text("".join(lines[:100] if part == "start" else lines[-100:]))
    joined = report(log, counters)
    assert len(joined["runs"]) == 1
    assert (joined["pauses"]["count"], joined["pauses"]["bound"]) == (whole["pauses"]["count"], "lower")


@pytest.mark.parametrize("damage", ["gap", "garbled"])
def test_a_log_that_lacks_pauses_in_its_middle_gives_a_lower_bound(damage):
    def line(i):
        return f"[{i + 1}.000s][info][gc] GC({i}) Pause Young (Normal) (G1 Evacuation Pause) 50M->10M(256M) 10.000ms\n"

    lines = [line(i) for i in range(40)]
    assert report("-", input="".join(lines)[:-12])["pauses"]["bound"] == "exact"
    lines[10:30] = [] if damage == "gap" else [line(10)[:-12] + "\n", *lines[11:30]]
    assert report("-", input="".join(lines))["pauses"]["bound"] == "lower"
