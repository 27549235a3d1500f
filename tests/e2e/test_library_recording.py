"""The JDK's `jfr` reads the library's recordings."""

import json
import random
import re
import resource
import shlex
import time
from collections import Counter, defaultdict

import pytest

import jdks
from harness import BUILD, Child, need_jdk, output_of, report, unshare, warnings

HOST = BUILD / "tests/host"
LARGE = 1 << 30


def summary(path, release=None):
    printed = output_of([need_jdk(release).tool("jfr"), "summary", path])
    return Counter({name: int(count) for name, count in re.findall(r"^ (\w+\.\w+) +(\d+)", printed, re.MULTILINE)})


def events(path, release=None):
    by_type = defaultdict(list)
    for event in json.loads(output_of([need_jdk(release).tool("jfr"), "print", "--json", path]))["recording"]["events"]:
        by_type[event["type"]].append(event["values"])
    return by_type


def nanoseconds(duration):
    return round(float(re.fullmatch(r"PT([\d.]+)S", duration)[1]) * 1e9)


@pytest.mark.parametrize("release", jdks.RELEASES)
def test_a_recording_holds_the_statistics(tmp_path, release):
    path = tmp_path / "gc.jfr"
    printed = output_of([HOST, path, LARGE], input="cycles 2 unflushed 3")
    found = events(path, release)

    totals = Counter()
    for kind in ("Pause", "PauseLevel1", "Concurrent", "Parallel"):
        for event in found["jdk.GCPhase" + kind]:
            totals[event["name"]] += nanoseconds(event["duration"])
    assert totals == {name: int(ns) for name, ns in re.findall(r"(.+)=(\d+)", printed)}
    cycles = found["jdk.GarbageCollection"]
    assert [(cycle["gcId"], cycle["name"], cycle["cause"]) for cycle in cycles] == [
        (i, "Young", "Asked") for i in range(5)
    ]
    assert sum(nanoseconds(cycle["sumOfPauses"]) for cycle in cycles) == totals["Pause Größe"]
    assert [phase["parentId"] for phase in found["gcmeter.PhaseDefinition"]] == [-1, 0, -1]
    assert sum(worker["items"] for worker in found["gcmeter.WorkerPhase"]) == 5 * 2 * (5 + 1)
    assert {name: len(each) for name, each in found.items()}.items() <= summary(path, release).items()


def test_jfr_view(tmp_path):
    output_of([HOST, tmp_path / "gc.jfr", LARGE], input="cycles 5")
    assert "Number of Pauses: 5" in output_of([need_jdk(25).tool("jfr"), "view", "gc-pauses", tmp_path / "gc.jfr"])


@pytest.mark.parametrize("release", jdks.RELEASES)
def test_a_recording_is_readable_up_to_the_last_flush_after_sigkill(tmp_path, release):
    with Child([HOST, tmp_path / "gc.jfr", LARGE]) as host:
        host.do("cycles 400")
        host.do("unflushed 5")
    assert summary(tmp_path / "gc.jfr", release)["jdk.GarbageCollection"] == 400


@pytest.mark.parametrize("seed", range(6))
def test_a_recording_is_readable_after_sigkill_in_mid_flush(tmp_path, seed):
    with Child([HOST, tmp_path / "gc.jfr", LARGE]) as host:
        host.do("cycles 2000")
        host.send("for-ever")
        time.sleep(random.Random(seed).uniform(0, 0.02))
    assert summary(tmp_path / "gc.jfr")["jdk.GarbageCollection"] >= 2000


def cycle_ids(folder):
    """By file, the oldest first. Each is read by itself."""
    paths = [*sorted(folder.glob("gc.part-*.jfr")), folder / "gc.jfr"]
    return [[cycle["gcId"] for cycle in events(path)["jdk.GarbageCollection"]] for path in paths]


def test_the_newest_events_are_kept_within_the_limit(tmp_path):
    assert "\n0 Success" in output_of([HOST, tmp_path / "gc.jfr", 200_000], input="cycles 3000 problems")
    paths = list(tmp_path.iterdir())
    assert 100_000 < sum(path.stat().st_size for path in paths) <= 200_000
    kept = sum(cycle_ids(tmp_path), [])
    assert kept == list(range(3000 - len(kept), 3000)) and len(kept) > 100
    [together] = report(*paths)["runs"]
    assert together["pauses"]["count"] == pytest.approx(len(kept), abs=1)
    assert sum(report(path)["pauses"]["count"] for path in paths) == together["pauses"]["count"]


def test_a_file_is_set_aside_at_its_age(tmp_path):
    with Child([HOST, tmp_path / "gc.jfr", LARGE, 1]) as host:
        host.do("cycles 2")
        time.sleep(1.1)
        host.do("cycles 3")
    by_file = cycle_ids(tmp_path)
    assert sum(by_file, []) == list(range(5)) and by_file[-1][0] >= 2


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_during_rotation_loses_nothing_that_was_flushed(tmp_path, seed):
    with Child([HOST, tmp_path / "gc.jfr", 65536]) as host:
        host.do("cycles 500")
        host.send("for-ever")
        time.sleep(random.Random(seed).uniform(0, 0.02))
    kept = sorted(set(sum(cycle_ids(tmp_path), [])))
    assert kept == list(range(kept[0], kept[-1] + 1)) and kept[-1] >= 499


def test_a_new_recording_replaces_its_own_files_and_no_others(tmp_path):
    others = [tmp_path / name for name in ("gc.part-mine.jfr", "gc.part-000001.txt", "other.part-000001.jfr")]
    for path in others:
        path.write_text("mine")
    output_of([HOST, tmp_path / "gc.jfr", 65536], input="cycles 500")
    output_of([HOST, tmp_path / "gc.jfr", 65536], input="cycles 1")
    assert sorted(tmp_path.iterdir()) == sorted([*others, tmp_path / "gc.jfr"])


def test_a_host_gets_the_findings_of_a_jvm(tmp_path):
    output_of([HOST, tmp_path / "gc.jfr", LARGE], input="leak 12")
    profile = report(tmp_path / "gc.jfr")
    assert profile["subject"]["host_version"] == "1.2"
    assert [(pool["name"], pool["before_max_bytes"]) for pool in profile["heap"]["pools"]] == [("old", 100 << 20)]
    assert profile["heap"]["allocated_bytes"] == 11 << 20  # Between the first collection and the last.
    assert "full_collections" in [finding["code"] for finding in profile["findings"]]
    assert not any("-X" in json.dumps(finding) for finding in profile["findings"])


def test_a_host_that_does_not_flush_drops_events(tmp_path):
    printed = output_of([HOST, tmp_path / "gc.jfr", LARGE], input="unflushed 5000 problems")
    assert 0 < int(re.search(r"(\d+) Success", printed)[1]) < 50_000
    assert summary(tmp_path / "gc.jfr")["jdk.GarbageCollection"] > 1000


def test_a_full_disk_is_reported_and_leaves_a_readable_file(tmp_path):
    (tmp_path / "small").mkdir()
    script = (
        f"mount -t tmpfs -o size=128k none small && {shlex.quote(str(HOST))} small/gc.jfr {LARGE} && cp small/gc.jfr ."
    )
    printed = output_of(
        [*unshare("--mount"), "sh", "-c", script], input="cycles 2000 unflushed 1 problems", cwd=tmp_path
    )
    assert re.search(r"[1-9]\d* No space left on device", printed)
    assert summary(tmp_path / "gc.jfr")["jdk.GarbageCollection"] > 100
    note = warnings(report(tmp_path / "gc.jfr"))["events_lost"]
    assert "No space left" in note and "jfr_max_bytes" not in note


def test_a_limit_on_file_size_does_not_kill_the_host(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    assert "\n0 " in output_of([HOST, tmp_path / "gc.jfr", LARGE], input="cycles 500 problems", preexec_fn=limit)
    assert report(*tmp_path.iterdir())["pauses"]["count"] == 500


@pytest.mark.parametrize("path, error", [("/dev/full", "not supported"), ("/no/such/gc.jfr", "No such file")])
def test_a_file_that_cannot_be_made_is_reported(path, error):
    assert error in output_of([HOST, path, LARGE], input="cycles 5 problems")
