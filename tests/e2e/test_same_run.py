"""No run is counted twice, and two runs are never taken for one."""

import json
import shutil

import pytest

from harness import GCMETER, ROOT, Child, gcmeter, output_of, report, run, sample, stat, warnings

CHURN = ["Churn", "400mb", "2", "16"]
DECORATORS = ["uptime,level,tags", "time,level,tags", "time,uptime,level,tags"]


def saved(path, profile):
    path.write_text(json.dumps(profile))
    return path


def as_released(profile):
    """Without the field that release 0.1 did not write."""
    return profile | {"runs": [{k: v for k, v in each.items() if k != "fingerprint"} for each in profile["runs"]]}


def assert_one_run(count, *files):
    for order in (files, files[::-1]):
        joined = report(*order)
        assert (len(joined["runs"]), joined["pauses"]["count"]) == (1, count), order


@pytest.mark.parametrize("form", [dict, as_released])
@pytest.mark.parametrize("name", ["jdk8-parallel.log", "jdk17-zgc.log", "jdk25-g1.log", "jdk25-g1.jfr"])
def test_a_profile_beside_its_source_or_its_copy(tmp_path, name, form):
    (source := tmp_path / name).write_bytes(sample(name))
    profile = saved(tmp_path / "profile.json", form(report(source)))
    count = report(source)["pauses"]["count"]
    assert_one_run(count, profile, source)
    assert_one_run(count, profile, shutil.copy(profile, tmp_path / "copy.json"))


@pytest.mark.parametrize("form", [dict, as_released])
def test_two_runs_of_one_job_stay_two_in_every_form(java, tmp_path, form):
    logs, profiles, measured = [], [], []
    for name in "ab":
        (tmp_path / name).mkdir()
        logs.append(tmp_path / name / "gc.log")
        live = run(java(f"-Xlog:gc*:file={logs[-1]}", *CHURN, collector="serial")).profile
        measured.append(saved(tmp_path / name / "run.json", form(live)))
        profiles.append(saved(tmp_path / name / "log.json", form(report(logs[-1]))))
    total = report(*logs)["pauses"]["count"]
    for files in (logs, profiles, measured, [logs[0], profiles[1]], [logs[0], measured[1]], logs + profiles + measured):
        joined = report(*files)
        assert (len(joined["runs"]), joined["pauses"]["count"], joined["pauses"]["bound"]) == (2, total, "exact")
    together = report(measured[0], logs[0])
    assert together["exit_status"] == 0 and together["cpu"] == report(measured[0])["cpu"]


@pytest.mark.parametrize("decorators", DECORATORS)
def test_a_profile_from_stat_beside_the_log(java, tmp_path, decorators):
    with Child(java(f"-Xlog:gc:file=gc.log:{decorators}", "Scripted", collector="serial"), cwd=tmp_path) as jvm:
        jvm.do("churn 300mb 1 8")
        early = saved(tmp_path / "early.json", stat(jvm.pid))
        window = saved(tmp_path / "window.json", stat(jvm.pid, "--duration", "20ms"))
        jvm.do("churn 300mb 1 8")
        late = saved(tmp_path / "late.json", stat(jvm.pid))
    count = report(tmp_path / "gc.log")["pauses"]["count"]
    for files in ([early], [window], [late], [early, window, late]):
        assert_one_run(count, tmp_path / "gc.log", *files)
    assert_one_run(count, early, late)


def test_the_intervals_of_one_jvm_add_up(java, tmp_path):
    with Child(java("Scripted")) as jvm:
        jvm.send("churn 600s 1 8")
        lines = output_of([GCMETER, "stat", jvm.pid, "--interval", "200ms", "--duration", "1s", "--json", "-"])
    assert report("-", input=lines)["pauses"]["count"] == sum(
        json.loads(x)["pauses"]["count"] for x in lines.splitlines()
    )


@pytest.mark.parametrize("release, collector", [(17, "zgc"), (17, "shenandoah"), (25, "zgen"), (25, "genshen")])
def test_a_concurrent_collectors_log_beside_its_recording_or_counters(java, tmp_path, release, collector):
    options = [f"-Xlog:gc*:file={i}.log:{decorators}" for i, decorators in enumerate(DECORATORS)]
    options += ["-Xlog:gc:file=plain.log", "-XX:PerfDataSaveFile=counters"]
    options += [f"-XX:StartFlightRecording=filename=gc.jfr,settings={ROOT}/tests/data/recordings/gc-only.jfc"]
    command = java(*options, "Scripted", release=release, collector=collector)
    output_of(command, input="gc\nchurn 600mb 1 16\ngc\nspin idle\n", cwd=tmp_path)
    count = report(tmp_path / "0.log")["pauses"]["count"]
    for log in ("0.log", "1.log", "2.log", "plain.log"):
        for other in ("gc.jfr", "counters"):
            joined = report(tmp_path / log, tmp_path / other)
            assert joined["pauses"]["count"] <= count
            # ZGC's plain log has no pause by which its counters could be known.
            has_nothing_shared = (log, other) == ("plain.log", "counters") and collector.startswith("z")
            assert len(joined["runs"]) == (2 if has_nothing_shared else 1), (log, other)


def test_what_cannot_be_told_apart_is_not_added_up(tmp_path):
    log = tmp_path / "gc.log"
    log.write_text("GC(0) Pause Young (Normal) (G1 Evacuation Pause) 50M->10M(256M) 10.000ms\n")
    counters = ROOT / "tests/data/hsperfdata/jdk21-g1.hsperfdata"
    joined = report(log, counters)
    assert [each.get("may_repeat", False) for each in joined["runs"]] == [False, True]
    assert (joined["pauses"]["count"], joined["pauses"]["bound"]) == (1, "lower")
    assert "left out" in warnings(joined)["maybe_same_run"]
    again = saved(tmp_path / "joined.json", joined)
    assert report(again, log)["pauses"]["count"] == 1
    assert gcmeter("check", "--candidate", again, "--max", "pause_total=1h").returncode == 3
