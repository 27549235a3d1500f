"""An output never costs a file: not an input, and not the output that was there."""

import gzip
import os
import shutil
import signal
import subprocess

import pytest

from harness import GCMETER, ROOT, Child, as_user, execute, gcmeter, need_tool, output_of, parse_profile, sample
from harness import unshare, wait_until

PROFILE = ROOT / "tests/data/formats/profile-1.json"
INPUTS = {
    "log": sample("jdk25-g1.log"),
    "legacy log": sample("jdk8-parallel.log"),
    "log after much other output": b"INFO starting\n" * 200_000 + sample("jdk11-serial.log"),
    "compressed log": gzip.compress(sample("jdk25-g1.log")),
    "recording": sample("jdk25-g1.jfr"),
    "counters": (ROOT / "tests/data/hsperfdata/jdk21-g1.hsperfdata").read_bytes(),
    "another JVM's log": b'<?xml version="1.0" ?>\n<verbosegc version="1">\n',
}


@pytest.fixture
def log(tmp_path_factory):
    (path := tmp_path_factory.mktemp("input") / "gc.log").write_bytes(INPUTS["log"])
    return path


@pytest.mark.parametrize("kind", INPUTS)
def test_gc_input_is_never_written_over(tmp_path, log, kind):
    (kept := tmp_path / "gc.log.0").write_bytes(INPUTS[kind])
    for command in (
        ["report", "--json", kept, log],
        ["report", "--trace", kept, log],
        ["run", "--html", kept, "--", "true"],
        ["stat", os.getpid(), "--json", kept],
        ["compare", "--markdown", kept, "true"],
    ):
        result = gcmeter(*command)
        assert result.returncode in (2, 125) and "not written over" in result.stderr
        assert kept.read_bytes() == INPUTS[kind]


def test_a_profile_gives_way_only_to_another(tmp_path, log):
    kept = shutil.copy(PROFILE, tmp_path)
    assert gcmeter("report", log, "--html", kept).returncode == 2
    with open(kept) as stream:
        assert "overwrite the input" in gcmeter("report", "-", "--json", kept, stdin=stream).stderr
    assert gcmeter("report", log, "--json", kept).returncode == 0


def test_each_report_replaces_its_own_kind(tmp_path, log):
    for _ in range(2):
        output_of([GCMETER, "report", log, "--json", "a", "--html", "b", "--trace", "c"], cwd=tmp_path)
        output_of([GCMETER, "compare", "-r", 1, "true", "--json", "d", "--html", "e", "--markdown", "f"], cwd=tmp_path)
    assert sorted(os.listdir(tmp_path)) == list("abcdef")
    assert "cannot both" in gcmeter("report", log, "--json", "new", "--html", "./new", cwd=tmp_path).stderr


def test_a_log_that_the_command_makes_is_kept(java, tmp_path):
    result = gcmeter("run", "--json", "gc.log", "--", *java("-Xlog:gc:file=gc.log", "Idle"), cwd=tmp_path)
    assert result.returncode == 125 and "Using G1" in (tmp_path / "gc.log").read_text()


@pytest.mark.parametrize("option", ["--json", "--html", "--trace"])
def test_a_failed_write_keeps_the_old_output(tmp_path, log, option):
    (tmp_path / "out").write_text("old")
    result = execute([need_tool("prlimit"), "--fsize=20000", GCMETER, "report", log, option, tmp_path / "out"])
    assert result.returncode == 2 and "cannot write" in result.stderr
    assert os.listdir(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "old"


def test_a_full_disk_keeps_the_old_output(tmp_path, log):
    script = 'mount -t tmpfs -o size=32k none "$1"; cd "$1"; echo old >out; "$2" report "$3" --html out; ls -A; cat out'
    result = execute([*unshare("--mount"), "sh", "-c", script, "-", tmp_path, GCMETER, log])
    assert result.stdout == "out\nold\n" and "No space" in result.stderr


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_signal_keeps_the_old_trace(tmp_path, number):
    (tmp_path / "out").write_text("old")
    with Child([GCMETER, "report", "-", "--trace", tmp_path / "out"], ready=False) as child:
        child.stdin.write(INPUTS["log"].decode() * 30)
        child.send_signal(number)
        child.wait()
    assert os.listdir(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "old"


def test_a_hangup_ends_a_window_with_what_was_seen(tmp_path):
    command = [GCMETER, "stat", os.getpid(), "--duration", "1h", "--json", tmp_path / "out"]
    with Child(command, ready=False, stdout=subprocess.DEVNULL) as child:
        wait_until(lambda: "sigtimedwait" in open(f"/proc/{child.pid}/wchan").read())
        assert os.listdir(tmp_path) == []
        child.send_signal(signal.SIGHUP)
        child.wait()
    assert parse_profile((tmp_path / "out").read_text())["wall_ns"] > 0


def test_a_link_and_the_mode_stay(tmp_path, log):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    output_of([GCMETER, "report", log, "--json", tmp_path / "link"])
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    parse_profile((tmp_path / "real").read_text())


def test_a_file_in_a_folder_of_another_user_is_written_in_place(public):
    (path := public / "open-to-all.json").write_text("old" * 100_000)
    path.chmod(0o666)
    output_of([*as_user(65534), public / "gcmeter", "report", "-", "--json", path], input=INPUTS["log"].decode())
    parse_profile(path.read_text())
