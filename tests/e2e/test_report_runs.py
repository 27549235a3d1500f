"""The log, the recording and the counters of one real run, and what `run` and `stat` make of logs."""

import json
import os
import random
import re
import shlex
import shutil
import struct
from datetime import datetime, timedelta

import pytest

import jdks
from harness import (
    BUILD,
    MS,
    ROOT,
    Child,
    execute,
    gcmeter,
    need_jdk,
    output_of,
    parse_profile,
    phases,
    report,
    run,
    sample,
    stat,
    warnings,
)

COLLECTING = [case for case in jdks.MATRIX if case[1] != "epsilon"]
WORK = "gc\nchurn 300mb 2 16\ngc\nspin idle\n"


def own_log(release, path):
    if release == 8:
        return [
            f"-Xloggc:{path}",
            "-XX:+PrintGCDetails",
            "-XX:+PrintGCDateStamps",
            "-XX:+PrintGCApplicationStoppedTime",
        ]
    return [f"-Xlog:gc*,safepoint:file={path}:time,uptime,level,tags"]


def jfr_pauses(jdk, path):
    printed = json.loads(output_of([jdk.tool("jfr"), "print", "--json", "--events", "jdk.GCPhasePause", path]))
    return [float(event["values"]["duration"][2:-1]) * 1e9 for event in printed["recording"]["events"]]


@pytest.mark.parametrize("release, collector", COLLECTING)
def test_the_three_sources_of_one_run_agree(java, tmp_path, release, collector):
    log, recording, counters = (tmp_path / name for name in ("gc.log", "gc.jfr", "counters"))
    options = [
        *own_log(release, log),
        f"-XX:PerfDataSaveFile={counters}",
        "-Xms128m",
        "-Xmn48m" if collector in ("serial", "parallel", "cms") else "-Xss1m",
        f"-XX:StartFlightRecording=filename={recording},settings={ROOT}/tests/data/recordings/gc-only.jfc",
    ]
    output_of(java(*options, "Scripted", release=release, collector=collector), input=WORK)
    logged, recorded, counted = report(log), report(recording), report(counters)
    assert logged["subject"]["collector"] == recorded["subject"]["collector"] == jdks.COLLECTORS[collector][0]
    assert "lines_not_understood" not in warnings(logged)

    printed = jfr_pauses(need_jdk(), recording)
    assert recorded["pauses"]["count"] == len(printed) > 0
    assert recorded["pauses"]["total_ns"] == pytest.approx(sum(printed), abs=len(printed))

    # Each source starts and stops its timer at its own place in a pause, and the thread may be descheduled in between.
    def assert_agree(one, other):
        assert one["total_ns"] == pytest.approx(other["total_ns"], rel=0.25, abs=other["count"] * 2 * MS)

    end = datetime.fromisoformat(recorded["start_time"]) + timedelta(microseconds=recorded["wall_ns"] / 1000)
    shared = report(log, "--from", recorded["start_time"], "--to", end.isoformat())["pauses"]
    # A recording lacks the pauses of a concurrent cycle that is under way at either end.
    assert abs(shared["count"] - recorded["pauses"]["count"]) <= (1 if collector in ("serial", "parallel") else 6)
    assert_agree(shared, recorded["pauses"])
    if counted["pauses"] and counted["pauses"]["bound"] == "exact":
        assert counted["pauses"]["count"] == logged["pauses"]["count"]
        assert_agree(counted["pauses"], logged["pauses"])

    together = report(recording, counters, log)
    assert len(together["runs"]) == 1 and together["pauses"]["count"] == logged["pauses"]["count"]


def test_a_recording_of_many_chunks_in_any_form(java, tmp_path):
    jcmd = need_jdk().tool("jcmd")
    settings = f"-XX:StartFlightRecording=name=r,settings={ROOT}/tests/data/recordings/gc-only.jfc"
    with Child(java(settings, f"-XX:FlightRecorderOptions=repository={tmp_path}/live", "Scripted")) as jvm:
        for dump in range(3):
            jvm.do("gc")
            output_of([jcmd, jvm.pid, "JFR.dump", "name=r", f"filename={tmp_path}/{dump}.jfr"])
    whole = report(tmp_path / "2.jfr")
    assert whole["pauses"]["count"] == len(jfr_pauses(need_jdk(), tmp_path / "2.jfr")) >= 3
    assert report(*(tmp_path / f"{dump}.jfr" for dump in (1, 2, 0)))["pauses"] == whole["pauses"]
    # The JVM was killed, so the last of these was never finished. If the kill cut a write, it is a lower bound.
    chunks = sorted(tmp_path.glob("live/*/*.jfr"), reverse=True)
    assert len(chunks) == 4 and report(*chunks)["pauses"] | {"bound": "exact"} == whole["pauses"]


@pytest.mark.parametrize("tick_rate, runs", [(0.9976, 1), (1.0024, 1), (0.9, 2)])
def test_chunks_are_of_one_run_though_ticks_are_a_little_slow_or_fast(tmp_path, tick_rate, runs):
    times, seconds = struct.Struct(">32x4q"), 3600
    chunk = sample("jdk25-g1.jfr")
    date, _, ticks, frequency = times.unpack_from(chunk)

    def chunk_at(second):
        start = date + second * 10**9, seconds * 10**9, ticks + round(second * frequency * tick_rate), frequency
        return chunk[:32] + times.pack(*start)[32:] + chunk[times.size :]

    (tmp_path / "two.jfr").write_bytes(chunk_at(0) + chunk_at(seconds))
    profile = report(tmp_path / "two.jfr")
    assert len(profile["runs"]) == runs
    assert runs > 1 or profile["wall_ns"] == pytest.approx(seconds * (1 + tick_rate) * 1e9, rel=1e-4)


@pytest.mark.parametrize("name", ["jdk8-g1.jfr", "jdk25-g1.jfr", "jdk25-shenandoah.jfr"])
def test_a_cut_recording_never_invents_a_pause(name):
    def read(content):
        return gcmeter("report", "-", "--json", "-", input=content, text=False)

    whole = parse_profile(read(sample(name)).stdout)["pauses"]["total_ns"]
    for cut in random.Random(0).sample(range(len(sample(name))), 10):
        result = read(sample(name)[:cut])
        assert result.returncode in (0, 2)
        if result.returncode == 0:
            profile = parse_profile(result.stdout)
            assert (profile["pauses"] or {}).get("total_ns", 0) <= whole and "file_unfinished" in warnings(profile)


def test_a_recording_gives_back_the_librarys_statistics(tmp_path):
    printed = output_of([BUILD / "tests/host", tmp_path / "gc.jfr", 1 << 30], input="cycles 50")
    profile = report(tmp_path / "gc.jfr")
    totals = {phase["path"][-1]: phase["total_ns"] or phase["worker_ns"] for phase in profile["phases"]}
    assert totals == {name: int(ns) for name, ns in re.findall(r"(.+)=(\d+)", printed)}
    assert phases(profile)["Pause Größe", "Roots", "Termination"]["items"] == 100
    assert (profile["pauses"]["count"], profile["safepoints"]["count"], profile["stalls"]["count"]) == (50, 50, 50)


def test_a_recording_gives_back_the_example_collectors_tables(tmp_path):
    printed = output_of([BUILD / "bin/example-collector", "--seconds", "3", "--jfr", tmp_path / "gc.jfr"])
    text = gcmeter("report", tmp_path / "gc.jfr", "--all").stdout
    for row in (
        r"Garbage collection +[\d.]+",
        r"Pause Mark +\d+ +\S+ \w+",
        r"Concurrent Sweep +\d+ +\S+ \w+",
        r"2 ms \d+%, 5 ms.*%",
    ):
        assert re.search(row, text)[0].split() == re.search(row, printed)[0].split()


@pytest.mark.parametrize("release, collector", COLLECTING)
def test_run_has_cpu_pauses_and_phases(java, tmp_path, release, collector):
    theirs = own_log(release, "gc.log") if release > 8 else []
    command = java(*theirs, "Scripted", release=release, collector=collector)
    result = run(command, "--with-arguments", input=WORK, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)})
    profile = result.profile
    assert profile["cpu"]["gc_ns"] > 0 and profile["pauses"]["max_ns"] > 0 and profile["phases"]
    assert "injected" in profile["sources"][-1] and set(warnings(profile)) <= {"daemon"}
    assert profile["subject"]["arguments"] == command
    assert all(0 < stop["start_ns"] < profile["wall_ns"] for stop in profile["worst_stops"])
    assert "Pause" not in result.stdout and os.listdir(tmp_path) == ["gc.log"] * bool(theirs)
    if theirs:
        assert profile["pauses"] == report(tmp_path / "gc.log")["pauses"]


def test_jdk_8_keeps_the_users_own_log(java):
    result = run(java("-verbose:gc", "Scripted", release=8), input="gc\n")
    assert "Full GC" in result.stdout and "one log" in warnings(result.profile)["no_log"]


def test_a_java_of_unknown_version_gets_no_option(java, tmp_path):
    real, *arguments = java("Scripted")
    (tmp_path / "java").write_text(f'#!/bin/sh\necho "$@"\nexec {real} "$@"\n')
    (tmp_path / "java").chmod(0o755)
    result = run([tmp_path / "java", *arguments], input="gc\n")
    assert result.stdout.startswith(" ".join(arguments)) and "not known" in warnings(result.profile)["no_log"]


def test_a_command_that_disables_logging_keeps_its_counters(java):
    profile = run(java("-Xlog:disable", "Scripted"), input="gc\nspin idle\n").profile
    assert profile["pauses"]["count"] == 1 and "-Xlog:disable" in warnings(profile)["log_unusable"]


def test_log_children(java, tmp_path):
    script = "; ".join(shlex.join(java("Churn", "200mb", "2", "16", release=release)) for release in (8, 11, 25))
    result = run(["sh", "-ec", script], "--log-children", env=os.environ | {"TMPDIR": str(tmp_path)})
    assert result.returncode == 0 and os.listdir(tmp_path) == []
    assert [each["sources"][-1]["kind"] for each in result.profile["runs"]] == ["hsperfdata", "gclog", "gclog"]


@pytest.mark.parametrize("release", [8, 17])
def test_stat_reads_the_jvms_own_rotated_log(java, tmp_path, release):
    options = ["-Xlog:gc*,safepoint:file=gc-%p.log::filecount=50,filesize=8k"]
    if release == 8:
        options = [
            *own_log(8, "gc.log"),
            "-XX:+UseGCLogFileRotation",
            "-XX:NumberOfGCLogFiles=50",
            "-XX:GCLogFileSize=8k",
        ]
    with Child(java(*options, "-Xmn8m", "Scripted", release=release, collector="parallel"), cwd=tmp_path) as jvm:
        jvm.do("churn 500mb 2 16")
        jvm.do("spin idle")
        counted, logged, window = stat(jvm.pid), stat(jvm.pid, "--log"), stat(jvm.pid, "--log", "--duration", "50ms")
    assert len(logged["sources"]) > 3 and logged["pauses"]["max_ns"] > 0 and logged["phases"]
    assert logged["pauses"]["count"] == counted["pauses"]["count"]
    assert (window["pauses"]["count"], window["phases"]) == (0, [])


def test_stat_says_when_there_is_no_log(java, tmp_path):
    with Child(java("Scripted")) as jvm:
        result = execute([BUILD / "bin/gcmeter", "stat", jvm.pid, "--log"])
        other = stat(jvm.pid, "--log", shutil.copy(ROOT / "LICENSE", tmp_path))
    assert result.returncode == 2 and "VM.log" in result.stderr
    assert "no GC data" in warnings(other)["log_unusable"]
