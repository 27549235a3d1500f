"""The log that `run` adds changes nothing for the program, and loses nothing."""

import contextlib
import os
import shlex
import signal
from pathlib import Path

import pytest

import kernel
from harness import GCMETER, Child, as_user, execute, need_jdk, need_tool, parse_profile, private_logs, report, run
from harness import need_root, unshare, wait_until, warnings


@pytest.mark.parametrize("release, options", [(8, []), (11, []), (17, []), (25, []), (17, ["--log-children"])])
def test_a_child_with_its_parents_options_runs_and_is_measured(java, release, options):
    result = run(java("Respawn", "wait", release=release, collector="serial"), *options)
    assert (result.returncode, result.stdout) == (0, "child ran\n")
    parent, child = result.profile["runs"]
    for each, pauses in [(parent, 20), (child, 3)]:
        assert (each["pauses"]["count"], each["pauses"]["bound"]) == (pauses, "exact") and each["pauses"]["max_ns"] > 0
        assert each["subject"]["options"] == ["-Xmx128m", "-XX:+UseSerialGC"]
        assert not private_logs(each["subject"]["pid"])


@pytest.mark.parametrize("release, options", [(8, []), (17, []), (17, ["--log-children"])])
def test_such_a_child_may_start_after_gcmeter_has_ended(java, release, options):
    assert run(java("Respawn", "leave", release=release), *options).stdout == "child ran\n"


@pytest.mark.parametrize("parent, child, options", [(17, 8, []), (8, 17, []), (8, 25, []), (21, 8, ["--log-children"])])
def test_such_a_child_may_be_of_another_jdk(java, tmp_path, parent, child, options):
    program, *arguments = java("Respawn", "wait", need_jdk(child).tool("java"), release=parent, collector="serial")
    (tmp_path / "options").write_text("# A comment\n-Xss2m")
    result = run([program, *(["@options"] if parent > 8 else []), *arguments], *options, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "child ran\n")
    first, second = result.profile["runs"]
    assert first["pauses"]["max_ns"] > 0 and second["pauses"]["count"] == 3
    assert "JDK 8" in warnings(second)["no_log"] if child == 8 else second["safepoints"]["max_stopped_ns"] > 0


@pytest.mark.parametrize("release, option", [(8, "-XX:+UseZGC"), (8, "-Xlog:gc"), (17, "-XX:+Typo"), (17, "@options")])
def test_an_option_that_the_jvm_does_not_know_still_stops_it(java, tmp_path, release, option):
    (tmp_path / "options").write_text("-XX:+Typo")
    result = run(java(option, "Respawn", "child", release=release), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "") and "Unrecognized" in result.stderr


def test_the_users_log_is_opened_once(java, tmp_path):
    (tmp_path / "options").write_text("-Xlog:gc:file=second.log")
    assert run(java("-Xlog:gc:file=first.log", "@options", "Respawn", "child"), cwd=tmp_path).returncode == 0
    assert sorted(os.listdir(tmp_path)) == ["first.log", "options", "second.log"]


@pytest.mark.parametrize("release", [8, 17])
def test_no_other_user_can_read_it(java, release):
    with Child([GCMETER, "run", "--", *java("Scripted", release=release)], umask=0) as watched:
        files = [os.readlink(each) for each in Path(f"/proc/{kernel.children(watched.pid)[0]}/fd").iterdir()]
        [log] = [name for name in files if "gcmeter-log" in name]
        assert "Permission denied" in execute([*as_user(65534), "cat", log], env=os.environ | {"LC_ALL": "C"}).stderr
        watched.communicate()


def test_a_folder_that_another_user_made_is_passed_over():
    need_root()
    script = 'mount -t tmpfs none /dev/shm; install -d -o 65534 -m 777 /dev/shm/gcmeter-logs-0; exec "$@"'
    program = [*unshare("--mount"), "sh", "-ec", script, "-", GCMETER]
    result = run(["sh", "-c", "echo $JDK_JAVA_OPTIONS"], "--log-children", program=program)
    assert "file=/tmp/gcmeter-logs-0/" in result.stdout


def test_a_jvm_of_another_user_gets_a_log(java):
    result = run([*as_user(65534), *java("Churn", "200mb", "1", "8")], "--log-children", cwd="/")
    assert result.returncode == 0 and result.profile["pauses"]["max_ns"] > 0


@pytest.mark.parametrize("release", [8, 17])
@pytest.mark.alone
def test_a_limit_on_file_size_loses_nothing(java, tmp_path, release):
    work = java(f"-XX:PerfDataSaveFile={tmp_path}/counters", "-Xmn2m", "Churn", "600mb", "1", "4", release=release)
    result = execute([need_tool("prlimit"), "--fsize=100000", GCMETER, "run", "--json", "/dev/stderr", "--", *work])
    profile = parse_profile(result.stderr[: result.stderr.index("\n}\n") + 2])
    counted = report(tmp_path / "counters")["safepoints"]["count"]
    assert counted - 1 <= profile["safepoints"]["count"] <= counted > 200
    assert profile["pauses"]["bound"] == "exact" and "log_partial" not in warnings(profile)


def test_a_full_folder_is_passed_over(java, tmp_path):
    script = f'for full in /dev/shm {tmp_path}; do mount -t tmpfs -o size=8k none $full; done; TMPDIR=$full exec "$@"'
    program = [*unshare("--mount"), "sh", "-ec", script, "-", GCMETER]
    result = run(java("-Xmn2m", "Churn", "300mb", "1", "4"), "--log-children", program=program)
    assert result.profile["pauses"]["count"] > 100 and result.profile["pauses"]["bound"] == "exact"
    assert result.profile["pauses"]["max_ns"] > 0 and "Could not" not in result.stderr


def test_a_long_log_is_read_whole_and_freed(java, tmp_path):
    theirs = "-Xlog:gc,gc+cpu:file=theirs.log::filecount=0"
    command = [GCMETER, "run", "--log-children", "--json", "out", "--", *java(theirs, "-Xmn2m", "Scripted")]
    with Child(command, cwd=tmp_path) as watched:
        jvm = kernel.children(watched.pid)[0]
        watched.do("gc")
        # Each pause takes several KiB of the log, so this goes round all its files. A reader that fell a whole round
        # behind would lose lines, which the next test is about.
        for _ in range(6):
            watched.do("churn 500mb 1 1")
            wait_until(lambda: len(private_logs(jvm)) == 1)
        watched.communicate()
    profile = parse_profile((tmp_path / "out").read_text())
    assert profile["pauses"] == report(tmp_path / "theirs.log")["pauses"] and profile["pauses"]["count"] > 2500
    assert not private_logs(jvm)


def test_what_is_lost_while_gcmeter_is_stopped_makes_a_lower_bound(java, tmp_path):
    theirs = "-Xlog:gc,gc+cpu:file=theirs.log::filecount=0"
    with Child([GCMETER, "run", "--json", "out", "--", *java(theirs, "-Xmn2m", "Scripted")], cwd=tmp_path) as watched:
        watched.do("spin idle")
        watched.send_signal(signal.SIGSTOP)
        watched.do("churn 4000mb 1 1")
        watched.send_signal(signal.SIGCONT)
        watched.communicate()
    pauses, truth = parse_profile((tmp_path / "out").read_text())["pauses"], report(tmp_path / "theirs.log")["pauses"]
    assert (pauses["count"], pauses["bound"], pauses["totals_bound"]) == (truth["count"], "lower", "exact")
    assert pauses["max_ns"] <= truth["max_ns"] and pauses["p99_ns"] <= truth["p99_ns"]


def test_killing_gcmeter_leaves_no_log(java):
    with Child([GCMETER, "run", "--", *java("Scripted")]) as watched:
        jvm = kernel.children(watched.pid)[0]
        assert private_logs(jvm)
        watched.kill()
        wait_until(lambda: not private_logs(jvm))


def test_the_log_of_a_jvm_that_stays_is_removed_once_it_has_ended(java, tmp_path):
    os.mkfifo(tmp_path / "up")
    script = f"exec 3<&0; {shlex.join(java('Scripted'))} <&3 >up 2>/dev/null & head -n 1 up"
    with Child([GCMETER, "run", "--log-children", "--json", "out", "--", "sh", "-c", script], cwd=tmp_path) as watched:
        watched.wait()
        profile = parse_profile((tmp_path / "out").read_text())
        [log] = private_logs(pid := profile["subject"]["pid"])
        os.utime(log, (0, 0))
        run(["true"], "--log-children")
        assert log.exists() and "log_left" in warnings(profile)
    wait_until(lambda: not os.path.exists(f"/proc/{pid}/fd/0"))
    with contextlib.suppress(FileNotFoundError):
        os.utime(log, (0, 0))
    run(["true"], "--log-children")
    assert not log.exists()
