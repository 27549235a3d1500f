"""`gcmeter stat`: windows, and processes that are not there."""

import re
import signal
import subprocess

import pytest

import kernel
from harness import GCMETER, THREADS, Child, gcmeter, parse_profile, stat, wait_until, warnings


def watch(pid, *arguments):
    """Returns once gcmeter has opened its window, when it starts to wait for signals."""
    watcher = Child([GCMETER, "stat", pid, *arguments], ready=False, stderr=subprocess.PIPE)
    wait_until(lambda: kernel.awaits(watcher.pid, signal.SIGTERM))
    return watcher


def test_a_window_leaves_out_what_came_before(java):
    with Child(java("Scripted", collector="serial")) as jvm:
        jvm.do("churn 200mb 2 16")
        kernel.freeze(jvm.pid)
        life, window = stat(jvm.pid), stat(jvm.pid, "--duration", "100ms")
    assert life["cpu"]["gc_ns"] > 0 and life["pauses"]["count"] > 0
    assert (window["cpu"]["process_ns"], window["cpu"]["gc_ns"], window["pauses"]["count"]) == (0, 0, 0)
    assert window["wall_ns"] >= 100_000_000
    assert window["start_time"] > life["start_time"]


def test_intervals_add_up_to_the_kernels_difference(java):
    with Child(java("Scripted", collector="parallel")) as jvm:
        kernel.freeze(jvm.pid)
        before = stat(jvm.pid)
        with watch(jvm.pid, "--interval", "250ms", "--json", "-") as watcher:
            jvm.send_signal(signal.SIGCONT)
            jvm.do("churn 500mb 2 16")
            kernel.freeze(jvm.pid)
            watcher.send_signal(signal.SIGINT)
            windows = [parse_profile(line) for line in watcher.stdout]
            assert watcher.wait() == 0
        after = stat(jvm.pid)
    for part, field in [("cpu", "gc_ns"), ("pauses", "count"), ("pauses", "total_ns"), ("safepoints", "stopped_ns")]:
        assert sum(window[part][field] for window in windows) == after[part][field] - before[part][field] > 0


def test_a_jvm_that_starts_inside_the_window_is_counted_from_zero(java):
    script = ["sh", "-c", 'echo ready; read -r go; exec "$@"', "-", *java("Scripted", collector="serial")]
    with Child(script) as jvm, watch(jvm.pid, "--duration", "1h", "--json", "-") as watcher:
        jvm.do("go")
        jvm.communicate("gc\nspin x\n")
        assert parse_profile(watcher.stdout.read())["pauses"]["count"] == 1


def test_a_wrapper_points_to_its_jvm(java):
    with Child(["sh", "-c", '"$@"; exit', "-", *java("Scripted")]) as wrapper:
        [pid] = kernel.children(wrapper.pid)
        assert f"gcmeter stat {pid}" in warnings(stat(wrapper.pid))["child_jvm"]


def test_interval_lines_are_a_table(java):
    with Child(java("Scripted")) as jvm:
        result = gcmeter("stat", jvm.pid, "--interval", "100ms", "--duration", "300ms")
    header, *lines = result.stdout.splitlines()
    assert header.split()[:4] == ["time_s", "cpu_ms", "gc_ms", "gc_%"] and header.split()[-1] == "clock"
    assert 1 <= len(lines) <= 3
    assert all(len(line.split()) == len(header.split()) for line in lines)


def test_a_jvm_that_ends_in_the_window_gets_the_part_that_was_seen(java):
    with Child(java("Scripted", collector="serial")) as jvm, watch(
        jvm.pid, "--duration", "1h", "--json", "-"
    ) as watcher:
        jvm.communicate("gc\nspin x\n")
        profile = parse_profile(watcher.stdout.read())
        assert watcher.wait() == 0
    assert "process_ended" in warnings(profile)
    assert profile["pauses"]["count"] == 1 and profile["cpu"]["gc_ns"] > 0


def test_a_process_that_is_gone_is_refused(tmp_path):
    with Child([THREADS]) as program:
        program.kill()
        wait_until(lambda: kernel.state(program.pid) == "Z")
        zombie = gcmeter("stat", program.pid)
    gone = gcmeter("stat", program.pid, "--json", tmp_path / "profile.json")
    assert (zombie.returncode, zombie.stdout, gone.returncode, gone.stdout) == (2, "", 2, "")
    assert "has exited" in zombie.stderr and "no process" in gone.stderr
    assert not (tmp_path / "profile.json").exists()


def test_a_thread_id_points_to_its_process():
    with Child([THREADS, "idle", "x", "1"]) as program:
        [tid] = set(kernel.threads(program.pid)) - {program.pid}
        assert f"thread of process {program.pid}" in gcmeter("stat", tid).stderr


def test_secrets_stay_out_unless_asked_for(java):
    command = java("-Dpassword=hunter2", "-XX:HeapDumpPath=/hunter2", "-XX:MaxGCPauseMillis=50", "Scripted", "hunter2")
    with Child(command) as jvm:
        profile = stat(jvm.pid)
        assert "hunter2" not in str(profile) + gcmeter("stat", jvm.pid).stdout
        assert stat(jvm.pid, "--with-arguments")["subject"]["arguments"] == command
    assert profile["subject"]["options"] == ["-Xmx128m", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=50"]


@pytest.mark.parametrize(
    "arguments, status, hint",
    [
        ([], 2, "subcommand"),
        (["frobnicate"], 2, "frobnicate"),
        (["stat"], 2, "PID"),
        (["stat", "java"], 2, "process id"),
        (["stat", "1", "--interval", "1000"], 2, "unit"),
        (["stat", "1", "--duration", "0s"], 2, "at least"),
        (["stat", "1", "--group", "web"], 2, "NAME=GLOB"),
        (["counters"], 2, "required"),
        (["run"], 125, "after --"),
        (["run", "java", "-version"], 125, "put --"),
        (["run", "--frob", "--", "true"], 125, "--frob"),
        (["run", "--json", "-", "--", "true"], 125, "need a file"),
    ],
)
def test_wrong_usage(arguments, status, hint):
    result = gcmeter(*arguments)
    assert (result.returncode, result.stdout) == (status, "")
    assert hint in result.stderr


@pytest.mark.parametrize(
    "command", ["", *"run stat report explain top serve record compare tune diff check counters".split()]
)
def test_help_has_examples_and_fits(command):
    result = gcmeter(*command.split(), "--help")
    assert result.returncode == 0 and "Examples:" in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_version():
    assert re.fullmatch(r"gcmeter \d+\.\d+\.\d+\n", gcmeter("--version").stdout)
