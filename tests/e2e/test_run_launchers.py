"""`gcmeter run` finds the JVMs of a command, however they start and end."""

import os
import re
import shlex
import signal
import subprocess

import pytest

import kernel
from harness import GCMETER, MS, THREADS, Child, execute, gcmeter, need_jdk, need_tool, parse_profile, run
from harness import unshare, warnings

CHURN = ["Churn", "200mb", "2", "16"]


def test_each_jvm_of_a_script_is_a_run(java):
    serial, parallel, g1 = (shlex.join(java(*CHURN, collector=name)) for name in ("serial", "parallel", "g1"))
    result = run(["sh", "-c", f"{serial}; ({parallel} | cat) & {g1}; wait; exit 7"])
    profile = result.profile
    assert (result.returncode, profile["exit_status"]) == (7, 7)
    assert sorted(each["subject"]["collector"] for each in profile["runs"]) == ["g1", "parallel", "serial"]
    assert (profile["subject"]["name"], profile["subject"]["collector"], profile["subject"]["pid"]) == (
        "Churn",
        None,
        None,
    )
    for part, field in [("cpu", "gc_ns"), ("pauses", "count")]:
        assert all(each[part][field] > 0 for each in profile["runs"])
        assert profile[part][field] == sum(each[part][field] for each in profile["runs"])
    assert profile["cpu"]["process_ns"] <= profile["command_cpu_ns"]
    assert "All 3 JVMs" in result.stderr


def test_many_jvms_are_listed(java):
    result = run(["sh", "-c", " & ".join([shlex.join(java("Churn", "1s", "1", "1"))] * 5) + "; wait"])
    assert len(result.profile["runs"]) == 5
    assert len(re.findall(r"^\d+ Churn +G1", result.stderr, re.MULTILINE)) == 5
    assert max(map(len, result.stderr.splitlines())) <= 80


def test_the_shortest_jvms_are_found_or_a_note_says_why_not(java):
    profile = run(["sh", "-c", "; ".join([shlex.join(java("Idle"))] * 5)]).profile
    assert len(profile["runs"]) in (range(1, 6) if "process_missed" in warnings(profile) else [5])


def unseen(command):
    """A script that runs the command while its parent, which is gcmeter, stands still."""
    return f"kill -STOP $PPID; {shlex.join(command)}; kill -CONT $PPID"


@pytest.mark.parametrize(
    "script", ["{seen}; {unseen}", "{unseen}; {seen}", "{seen} & {unseen}; wait"], ids=["last", "first", "beside"]
)
def test_a_jvm_that_passes_while_gcmeter_is_held_up_is_pointed_out(java, script):
    seen = shlex.join(java("Churn", "1s", "1", "1"))
    profile = run(["sh", "-c", script.format(seen=seen, unseen=unseen(java(*CHURN)))]).profile
    assert len(profile["runs"]) < 2
    assert "held up" in warnings(profile)["process_missed"]


def test_compare_and_check_pass_on_that_a_jvm_may_be_missing(java, tmp_path):
    compared = gcmeter("compare", "--runs=2", "--warmup=0", "--save", tmp_path, unseen(java(*CHURN)))
    assert "A JVM may have been missed" in compared.stdout
    checked = gcmeter("check", "--candidate", tmp_path, "--max", "wall=1000s")
    assert (checked.stdout + checked.stderr).count("may lack a JVM") == 2


def test_a_delay_that_hides_no_cpu_gets_no_note(java):
    with Child([GCMETER, "run", "--", *java("Scripted")], stderr=subprocess.PIPE) as watched:
        os.kill(watched.pid, signal.SIGSTOP)
        watched.do("churn 200mb 2 16")
        os.kill(watched.pid, signal.SIGCONT)
        watched.do("spin x")
        assert "held up" not in watched.communicate()[1]


@pytest.mark.release_only
def test_sampling_does_not_wait_for_the_disk_to_free_the_counters_of_a_jvm(java, tmp_path):
    """The last close of a deleted file frees its blocks, so the thread that samples must not do it."""
    trace = [
        need_tool("strace"),
        "--follow-forks",
        "--decode-fds=path",
        "--trace=close",
        "--output",
        tmp_path / "calls",
    ]
    script = f"{shlex.join(java('Churn', '1s', '1', '1'))}; sleep 1; echo $PPID"
    result = run(["sh", "-c", script], program=[*trace, GCMETER])
    [pid] = [each["subject"]["pid"] for each in result.profile["runs"]]
    closers = re.findall(rf"^(\d+) +close\(.*/hsperfdata_.*/{pid}\W+deleted", (tmp_path / "calls").read_text(), re.M)
    assert closers and result.stdout.split()[-1] not in closers


def test_a_script_that_becomes_the_jvm(java):
    profile = run(["sh", "-c", 'sleep 0.3; exec "$@"', "-", *java(*CHURN)]).profile
    assert [each["subject"]["name"] for each in profile["runs"]] == ["Churn"]
    assert profile["pauses"]["count"] > 0
    assert profile["runs"][0]["wall_ns"] < profile["wall_ns"] - 50 * MS


def test_a_jvm_that_cannot_start_gets_one_note(java):
    profile = run(java("-Xmx1k", "Idle")).profile
    assert profile["cpu"]["gc_ns"] is None
    assert set(warnings(profile)) - {"daemon"} in ({"jvm_not_started"}, {"no_jvm"})


def test_javac(tmp_path):
    (tmp_path / "A.java").write_text("class A {}")
    profile = run([need_jdk().tool("javac"), "-J-XX:+UseParallelGC", "A.java"], cwd=tmp_path).profile
    assert (profile["subject"]["collector"], profile["exit_status"]) == ("parallel", 0)
    assert "javac" in profile["subject"]["name"]
    assert profile["cpu"]["gc_ns"] > 0


def test_maven(tmp_path):
    coordinates = "<groupId>a</groupId><artifactId>b</artifactId><version>1</version><packaging>pom</packaging>"
    (tmp_path / "pom.xml").write_text(f"<project><modelVersion>4.0.0</modelVersion>{coordinates}</project>")
    command = [need_tool("mvn"), "--offline", f"-Dmaven.repo.local={tmp_path}/repository", "validate"]
    profile = run(command, cwd=tmp_path).profile
    assert profile["exit_status"] == 0
    assert "org.codehaus.plexus.classworlds.launcher.Launcher" in [each["subject"]["name"] for each in profile["runs"]]
    assert profile["cpu"]["gc_ns"] > 0


def test_a_jvm_that_a_jvm_starts(java):
    profile = run(
        java("Scripted", collector="serial"), input="start " + " ".join(java("Churn", "1s", "2", "16")) + "\n"
    ).profile
    assert [(each["subject"]["name"], each["subject"]["collector"]) for each in profile["runs"]] == [
        ("Scripted", "serial"),
        ("Churn", "g1"),
    ]


@pytest.mark.parametrize("delay", [0, 0.05, 0.21])
def test_an_orphaned_jvm_is_still_found(java, tmp_path, delay):
    os.mkfifo(tmp_path / "done")
    script = f"sleep {delay}; ( {shlex.join(java(*CHURN))} >done & ); cat done; sleep 0.2"
    profile = run(["sh", "-c", script], cwd=tmp_path).profile
    assert profile["subject"]["name"] == "Churn" and profile["pauses"]["count"] > 0


def test_a_jvm_that_outlives_the_command_is_marked(java, tmp_path):
    os.mkfifo(tmp_path / "up")
    script = f"exec 3<&0; {shlex.join(java('Scripted'))} <&3 >up 2>&1 & head -n 1 up"
    with Child([GCMETER, "run", "--json", "profile.json", "--", "sh", "-c", script], cwd=tmp_path) as watched:
        assert watched.wait() == 0
    profile = parse_profile((tmp_path / "profile.json").read_text())
    assert f"gcmeter stat {profile['subject']['pid']}" in warnings(profile)["still_running"]


def test_work_that_goes_to_a_daemon_is_pointed_out(java, tmp_path):
    script = f"""
        mkfifo requests replies
        {shlex.join(java("Scripted"))} <requests >replies &
        exec 3>requests 4<replies
        echo $!
        read -r reply <&4
        {shlex.quote(GCMETER)} run --json profile.json -- sh -c 'echo spin job >&3; read -r reply <&4'
    """
    daemon = execute([*unshare("--pid", "--fork", "--mount-proc"), "sh", "-c", script], cwd=tmp_path).stdout.strip()
    profile = parse_profile((tmp_path / "profile.json").read_text())
    assert profile["runs"] == [] and profile["cpu"]["gc_ns"] is None
    assert f"`gcmeter stat {daemon}`" in warnings(profile)["daemon"]


def test_a_command_without_a_jvm_gets_its_cpu_and_a_note():
    result = run([THREADS, "spin", "x", "100"])
    assert result.profile["cpu"]["process_ns"] >= 100 * MS
    assert (result.profile["cpu"]["gc_ns"], result.profile["pauses"], result.profile["runs"]) == (None, None, [])
    assert "No JVM was seen" in result.stderr


def test_a_jvm_that_crashes_gets_its_table(java, tmp_path):
    command = java("-XX:-CreateCoredumpOnCrash", "Scripted", collector="serial")
    result = run(command, input="gc\nspin x\ncrash\n", cwd=tmp_path)
    assert (
        result.returncode
        == execute(["sh", "-c", '"$@"; exit', "-", *command], input="crash\n", cwd=tmp_path).returncode
        != 0
    )
    assert result.profile["pauses"]["count"] == 1 and result.profile["cpu"]["gc_ns"] > 0


@pytest.mark.parametrize("launcher", [[], ["sh", "-c", '"$@"; exit', "-"]], ids=["direct", "behind a script"])
def test_a_killed_jvm_gets_its_table(java, tmp_path, launcher):
    path = tmp_path / "profile.json"
    command = [GCMETER, "run", "--json", path, "--", *launcher, *java("Scripted", collector="serial")]
    with Child(command, stderr=subprocess.PIPE) as watched:
        watched.do("churn 200mb 2 16")
        watched.do("spin x")
        pid = watched.pid
        while children := kernel.children(pid):
            pid = children[0]
        [vm_thread] = [thread for thread in kernel.freeze(pid).values() if thread.name == "VM Thread"]
        os.kill(pid, signal.SIGKILL)
        assert watched.wait() == 137
        assert "Garbage collection" in watched.stderr.read()
    profile = parse_profile(path.read_text())
    assert profile["cpu"]["gc_ns"] == pytest.approx(vm_thread.cpu, abs=MS)
    assert profile["pauses"]["count"] > 0
