"""The recorder follows real JVMs, and its folder answers for the time that it covers."""

import contextlib
import getpass
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

import kernel
from harness import GCMETER, ROOT, Child, execute, gcmeter, need_jdk, output_of, report, unshare, wait_until, warnings

sys.path.append(str(ROOT / "bench"))
from situations import memory_limit  # noqa: E402

RELEASED = ROOT / "tests/data/formats/recorder-1.jfr"
DIED = ROOT / "tests/data/formats/recorder-1-out-of-memory.jfr"
HELD_UP = ROOT / "tests/data/formats/recorder-1-held-up.jfr"
IN_TOKYO = {"env": os.environ | {"TZ": "JST-9"}}


def recorder(folder, *arguments, prefix=()):
    child = Child([*prefix, GCMETER, "record", folder, *arguments], ready=False, stderr=subprocess.STDOUT)
    assert "recording in" in child.stdout.readline()
    return child


def stop(child, pid=None):
    os.kill(pid or child.pid, signal.SIGTERM)
    assert child.wait() == 0


def recorded(folder, *arguments):
    """Nothing while the folder has no files yet."""
    return report(folder, *arguments) if list(folder.glob("*.jfr")) else {"runs": [], "pauses": {"count": 0}}


def test_it_follows_jvms_as_they_come_and_go(island, java, tmp_path):
    folder = tmp_path / "new/stops"
    early = island.start(java("Scripted"))
    watcher = island.start([GCMETER, "record", folder], ready=False)
    late = island.start(
        java("-Xmn32m", f"-Xlog:gc:{tmp_path}/gc.log", "-Dkey=secret", "Steady", "3", "100"), ready=False
    )
    assert late.wait() == 0
    wait_until(lambda: any(run.get("ending") for run in recorded(folder)["runs"]))
    second = execute([*island.enter, GCMETER, "record", folder])
    assert second.returncode == 2 and "another gcmeter" in second.stderr
    os.kill(early.outer, signal.SIGKILL)
    wait_until(lambda: all(run.get("ending") for run in recorded(folder)["runs"]))
    stop(watcher, watcher.outer)

    assert {run["subject"]["name"]: run["ending"] for run in report(folder)["runs"]} == {
        "Scripted": "killed",
        "Steady": "exited",
    }
    steady, logged = report(folder, "--name", "St*"), report(tmp_path / "gc.log")
    assert steady["pauses"]["count"] == logged["pauses"]["count"] and steady["cpu"]["gc_ns"] > 0
    assert steady["settings"]["max_heap_bytes"] == 128 << 20
    assert report(folder, tmp_path / "gc.log")["pauses"]["count"] == logged["pauses"]["count"]
    assert "Scripted, Steady" in gcmeter("report", folder, "--name", "other").stderr
    assert folder.stat().st_mode & 0o077 == 0
    for path in folder.iterdir():
        assert path.stat().st_mode & 0o077 == 0 and b"secret" not in path.read_bytes()
        assert "gcmeter.Jvm" in output_of([need_jdk().tool("jfr"), "print", path])


def test_a_kill_loses_seconds_and_a_restart_goes_on_with_the_same_run(java, tmp_path):
    with Child(java("Scripted", collector="serial")) as jvm:
        for count in (1, 2):
            with recorder(tmp_path, jvm.pid):
                jvm.do("gc")
                wait_until(lambda: recorded(tmp_path)["pauses"]["count"] >= count)
    [run] = report(tmp_path)["runs"]
    assert run["triggers"][0]["name"] == "System.gc()"


def test_it_removes_its_own_old_files_and_no_others(java, tmp_path):
    others = [tmp_path / name for name in ("notes.txt", "gcmeter-20200101T000000Z-1-1.jfr", "kept.jfr")]
    own = [tmp_path / f"gcmeter-20200101T000000Z-2-{number}.jfr" for number in range(40)]
    for path in others + own:
        path.write_bytes(b"mine" if path in others[:2] else RELEASED.read_bytes().ljust(100_000, b"\0"))
    for path in [*others, own[-1]]:
        os.utime(path, (0, 0))
    with Child(java("Scripted")) as jvm, recorder(tmp_path, jvm.pid, "--max-size", "1m") as child:
        wait_until(lambda: set(tmp_path.glob("*.jfr")) - {*own, *others})
        stop(child)
    assert all(path.exists() for path in others) and not own[-1].exists()
    assert 500_000 < sum(path.stat().st_size for path in tmp_path.iterdir() if path not in others) <= 1 << 20


def test_only_the_room_that_files_take_on_disk_counts(java, tmp_path):
    # A recorder that is killed leaves files that end in a hole.
    left = [tmp_path / f"gcmeter-20200101T000000Z-2-{number}.jfr" for number in range(30)]
    for path in left:
        shutil.copyfile(RELEASED, path)
        os.truncate(path, 4 << 20)
    with Child(java("Scripted")) as jvm, recorder(tmp_path, jvm.pid, "--max-size", "1m") as child:
        wait_until(lambda: set(tmp_path.glob("*.jfr")) - set(left))
        stop(child)
    assert all(path.exists() for path in left)


@pytest.mark.parametrize("removed", ["folder", "files"])
def test_it_goes_on_after_a_removal(java, tmp_path, removed):
    folder = tmp_path / "stops"
    with Child(java("Scripted", collector="serial")) as jvm, recorder(folder, jvm.pid) as child:
        wait_until(lambda: recorded(folder)["runs"])
        os.kill(child.pid, signal.SIGSTOP)
        wait_until(lambda: Path(f"/proc/{child.pid}/stat").read_text().split()[2] == "T")
        for path in folder.iterdir():
            path.unlink()
        if removed == "folder":
            folder.rmdir()
        os.kill(child.pid, signal.SIGCONT)
        jvm.do("gc")
        wait_until(lambda: recorded(folder)["pauses"]["count"] == 1)
        assert "another gcmeter" in gcmeter("record", folder, jvm.pid).stderr
        stop(child)
        assert ("was removed" in child.stdout.read()) == (removed == "folder")


@pytest.mark.parametrize("size", [0, 3, 40, 600, 2000])
def test_one_cut_file_leaves_the_others_readable(tmp_path, size):
    shutil.copyfile(RELEASED, tmp_path / "whole.jfr")
    (tmp_path / "gcmeter-20200101T000000Z-2-1.jfr").write_bytes(RELEASED.read_bytes()[:size])
    profile = report(tmp_path)
    assert profile["pauses"]["count"] == 19 and "Z-2-1.jfr" in warnings(profile)["file_damaged"]
    quiet = datetime.fromisoformat(profile["start_time"]) + timedelta(milliseconds=590)
    assert "No stop was recorded then" in gcmeter("explain", tmp_path, "--at", quiet.isoformat()).stdout


def test_files_roll_over_and_join_up(java, tmp_path):
    folder = tmp_path / "stops"
    with Child(java("-Xmn16m", f"-Xlog:gc:{tmp_path}/gc.log", "Steady", "4", "200", collector="serial"), False) as jvm:
        with recorder(folder, jvm.pid, "--keep", "16s") as child:
            assert child.wait() == 0
    files, whole = list(folder.iterdir()), report(folder)
    assert len(files) > 2 and whole["pauses"]["count"] == report(tmp_path / "gc.log")["pauses"]["count"]
    assert sum(report(path)["pauses"]["count"] for path in files) == whole["pauses"]["count"]
    assert report(folder, *files)["pauses"] == whole["pauses"]

    middle = datetime.fromisoformat(whole["start_time"]) + timedelta(seconds=2)
    halves = [report(folder, option, middle.isoformat()) for option in ("--to", "--from")]
    assert sum(half["cpu"]["process_ns"] for half in halves) == pytest.approx(whole["cpu"]["process_ns"], rel=0.01)
    sides = ["--before", folder, "--after", folder, "--split", middle.isoformat(), "--name", "Steady", "--warm-up", "0"]
    assert json.loads(output_of([GCMETER, "diff", *sides, "--json", "-"]))["diff_schema"] == 1


def test_a_full_disk_is_waited_out(java, tmp_path):
    script = 'mount -t tmpfs -o size=64k none "$0" && head -c 64k /dev/zero >"$0/.filler" && exec "$@"'
    with Child(java("Scripted", collector="serial")) as jvm:
        with recorder(tmp_path, jvm.pid, prefix=[*unshare("--mount"), "sh", "-c", script, tmp_path]) as child:
            jvm.do("gc")
            assert "No space left" in child.stdout.readline()
            [inner] = kernel.children(child.pid)
            folder = Path(f"/proc/{inner}/root{tmp_path}")
            (folder / ".filler").unlink()
            wait_until(lambda: recorded(folder)["pauses"]["count"] >= 1)


def test_a_jvm_that_came_and_went_on_a_full_disk_is_not_lost(island, java, tmp_path):
    script = 'mount -t tmpfs -o size=64k none "$0" && exec "$@"'
    steady = island.start(java("Scripted", collector="serial"))
    command = [*unshare("--mount"), "sh", "-c", script, tmp_path, GCMETER, "record", tmp_path]
    child = island.start(command, ready=False, stderr=subprocess.STDOUT)
    assert "recording in" in child.stdout.readline()
    [inner] = kernel.children(child.outer)
    folder = Path(f"/proc/{inner}/root{tmp_path}")
    wait_until(lambda: recorded(folder)["runs"])
    with pytest.raises(OSError, match="No space"):
        (folder / ".filler").write_bytes(bytes(64 << 10))
    with island.start(java("Scripted", collector="serial")) as passing:
        assert "No space left" in child.stdout.readline()
        passing.do("gc")
        moment = datetime.now(timezone.utc).isoformat()
        passing.communicate()

    def answer():
        return " ".join(gcmeter("explain", folder, "--at", moment).stdout.split())

    assert "could not write" in wait_until(answer)
    (folder / ".filler").unlink()
    wait_until(lambda: any(run.get("ending") and run["pauses"]["count"] for run in recorded(folder)["runs"]))
    assert steady.poll() is None


def test_a_jvm_that_died_for_lack_of_memory_passes_no_gate(java, tmp_path):
    with Child(java("-Xmx64m", "-XX:+ExitOnOutOfMemoryError", "Scripted", collector="serial")) as jvm:
        with recorder(tmp_path, jvm.pid) as child:
            wait_until(lambda: recorded(tmp_path)["runs"])
            jvm.send("exhaust huge")
            assert (jvm.wait(), child.wait()) == (3, 0)
    for path in (DIED, *tmp_path.glob("*.jfr")):
        profile = report(path)
        assert (profile["ending"], profile["out_of_memory"]["area"]) == ("killed", "heap")
        assert gcmeter("check", "--candidate", path, "--forbid", "out_of_memory").returncode != 0
    assert report(DIED)["out_of_memory"]["evidence"] == "inferred"


@pytest.mark.alone
def test_a_kill_for_memory_is_named(java, tmp_path):
    with contextlib.ExitStack() as stack:
        try:
            limited = stack.enter_context(memory_limit(150))
        except OSError:
            pytest.skip("needs permission to make a cgroup with a memory limit")
        with Child([*limited, *java("-Xms1g", "-Xmx1g", "Scripted", collector="serial")]) as jvm:
            with recorder(tmp_path, jvm.pid) as child:
                jvm.do("gc")
                jvm.send("churn 5000mb 1 500")
                assert (jvm.wait(), child.wait()) == (-signal.SIGKILL, 0)
    profile = report(tmp_path)
    assert profile["ending"] == "killed_for_memory" and profile["pauses"]["count"] >= 1
    assert {"killed_for_memory", "container_limit"} <= {finding["code"] for finding in profile["findings"]}


@pytest.mark.alone
def test_a_stop_that_the_jvm_is_killed_in_counts(java, tmp_path):
    with Child(java("-Xbatch", "LongLoop", collector="serial")) as jvm, recorder(tmp_path, jvm.pid) as child:
        wait_until(lambda: recorded(tmp_path)["runs"])
        jvm.send("go")
        wait_until(lambda: "stop_unfinished" in warnings(report(tmp_path)))
        os.kill(jvm.pid, signal.SIGKILL)
        assert child.wait() == 0
    profile = report(tmp_path)
    longest = profile["worst_stops"][0]
    assert (longest["cause"], longest["late_thread"]["name"]) == ("time_to_safepoint", "late")
    moment = datetime.fromisoformat(longest["time"]) + timedelta(milliseconds=200)
    answer = gcmeter("explain", tmp_path, "--at", moment.isoformat()).stdout
    assert "had not ended" in " ".join(answer.split()) and "not GC" not in answer


@pytest.mark.parametrize("release", [8, 25])
def test_an_exit_is_told_from_a_crash_and_from_a_kill_whose_traces_are_gone(java, tmp_path, release):
    # No core file, and no safepoints but those that the test asks for.
    options = ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:-CreateCoredumpOnCrash", "-XX:-UseBiasedLocking"]
    options += ["-XX:+UnlockDiagnosticVMOptions", "-XX:GuaranteedSafepointInterval=0", "-XX:-PrintWarnings"]

    def ending_after(act):
        folder = tmp_path / act.__name__
        command = java(*options, "Scripted", release=release, collector="serial")
        with Child(command, cwd=tmp_path) as jvm, recorder(folder, jvm.pid) as child:
            for count in (1, 2, 3):
                jvm.do("gc")
                wait_until(lambda: recorded(folder)["pauses"]["count"] >= count)
            os.kill(child.pid, signal.SIGSTOP)
            act(jvm)
            jvm.communicate()
            # The next JVM to start does the same.
            Path(f"/tmp/hsperfdata_{getpass.getuser()}/{jvm.pid}").unlink(missing_ok=True)
            os.kill(child.pid, signal.SIGCONT)
            assert child.wait() == 0
        return report(folder)["ending"]

    def finish(jvm):
        pass

    def terminate(jvm):
        os.kill(jvm.pid, signal.SIGTERM)

    def crash(jvm):
        jvm.send("crash")

    def crash_after_a_burst(jvm):
        jvm.send("crash 20")

    def kill(jvm):
        os.kill(jvm.pid, signal.SIGKILL)

    assert [ending_after(act) for act in (finish, terminate)] == 2 * ["exited"]
    assert [ending_after(act) for act in (crash, crash_after_a_burst, kill)] == 3 * ["killed"]


def test_it_says_when_a_process_is_no_jvm(tmp_path):
    with Child(["cat"], ready=False) as other, recorder(tmp_path, other.pid) as child:
        assert f"process {other.pid} is not a running JVM" in child.stdout.readline()


def test_a_recorder_that_was_held_up_rules_nothing_out(java, tmp_path):
    with Child(java("Scripted", collector="serial")) as jvm, recorder(tmp_path, jvm.pid) as child:
        wait_until(lambda: recorded(tmp_path)["runs"])
        os.kill(child.pid, signal.SIGSTOP)
        jvm.do("gc")
        first = datetime.now(timezone.utc)
        time.sleep(1)
        jvm.do("gc")
        jvm.do("gc")
        os.kill(child.pid, signal.SIGCONT)
        wait_until(lambda: recorded(tmp_path)["pauses"]["count"] >= 3)
    answer = gcmeter("explain", tmp_path, "--at", first.isoformat()).stdout
    assert "A guess" in answer and "not GC" not in answer


@pytest.mark.parametrize("start, end", [("50", "51"), ("53.5", "54")])
def test_no_stretch_in_which_the_recorder_was_held_up_is_cleared(start, end):
    # The JVM's own log has a full collection at 23:51:50.4, which the recorder could only guess to be at 48.4.
    window = ["--from", f"2026-12-30T23:51:{start}Z", "--to", f"2026-12-30T23:51:{end}Z"]
    answer = gcmeter("explain", HELD_UP, *window).stdout
    assert "No stop was recorded then" in answer and "held up" in answer
    assert "partly_recorded" in warnings(report(HELD_UP, *window))


def test_a_file_of_one_jvm_does_not_clear_another_whose_file_is_gone(java, tmp_path):
    with Child(java("Scripted")) as one, Child(java("Scripted")) as other:
        with recorder(tmp_path, one.pid, other.pid, "--keep", "16s") as child:
            wait_until(lambda: len(list(tmp_path.glob(f"*Z-{other.pid}-*"))) >= 3)
            stop(child)
    middle = sorted(tmp_path.glob(f"*Z-{other.pid}-*"), key=lambda path: int(path.stem.split("-")[-1]))[1]
    moment = datetime.fromisoformat(report(middle)["start_time"]) + timedelta(milliseconds=500)
    middle.unlink()
    answer = gcmeter("explain", tmp_path, "--at", moment.isoformat()).stdout
    assert f"(pid {other.pid}) was running then" in " ".join(answer.split()) and "not GC" not in answer
    [run] = [run for run in report(tmp_path)["runs"] if run["subject"]["pid"] == other.pid]
    assert "record_interrupted" in warnings(run) and run["pauses"]["bound"] == "lower"


def test_serve_records_too(island, java, tmp_path):
    server = island.serve("--record", tmp_path)
    jvm = island.start(java("Scripted"))
    wait_until(lambda: server.scrape().processes())
    jvm.do("gc")
    wait_until(lambda: recorded(tmp_path)["pauses"]["count"] >= 1)


@pytest.mark.parametrize("strays", [[], ["nohup.out"]])
def test_at_tells_a_stop_from_no_stop_and_from_no_record(tmp_path, strays):
    (tmp_path / RELEASED.name).symlink_to(RELEASED)
    for name in strays:
        (tmp_path / name).write_text("gcmeter: recording in stops; 1 JVM so far\n")
    profile = report(RELEASED)
    longest = profile["worst_stops"][0]
    assert (profile["pauses"]["count"], longest["cause"], longest["late_thread"]["method"]) == (
        19,
        "time_to_safepoint",
        "Steady.spin",
    )

    def at(moment, form):
        local = moment.astimezone(timezone(timedelta(hours=9)))
        result = gcmeter("explain", tmp_path, "--at", local.strftime(form), **IN_TOKYO)
        return result.returncode, " ".join((result.stdout + result.stderr).split())

    began = datetime.fromisoformat(longest["time"])
    status, text = at(began, "%F %I:%M:%S %p")
    assert status == 0 and re.search(r"JST \(\+0900\).*Cause time_to_safepoint .* Late thread spinner", text)
    status, text = at(began + timedelta(microseconds=longest["stopped_ns"] // 1000 + 100), "%F %T.%f")
    assert status == 0 and "time_to_safepoint" in text
    status, text = at(datetime.fromisoformat(profile["start_time"]) + timedelta(milliseconds=590), "%F %T.%f")
    assert status == 0 and "No stop then: it was not GC." in text
    status, text = at(began + timedelta(hours=1), "%F %H:%M")
    assert status == 2 and "nothing was recorded then" in text and "not GC" not in text
    assert "of that time was recorded" in at(began, "%F %H:%M")[1]
