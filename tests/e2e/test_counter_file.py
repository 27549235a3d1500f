"""Finding a JVM's hsperfdata, and doing without it."""

import os
import shutil
from pathlib import Path

import pytest

import kernel
from harness import (
    FROM_OUTSIDE,
    ROOT,
    Child,
    as_user,
    execute,
    gcmeter,
    in_container,
    need_jdk,
    need_root,
    parse_profile,
    run,
    stat,
    warnings,
)

NOBODY = 65534
WITHOUT_PASSWD_ENTRY = 54321
OTHER_JVMS_FILE = ROOT / "tests/data/hsperfdata/jdk21-g1.hsperfdata"


def assert_only_cpu_is_known(profile, reason):
    assert profile["cpu"]["gc_ns"] > 0
    assert profile["pauses"] is None and profile["safepoints"] is None
    assert reason in warnings(profile)["no_hsperfdata"]


@pytest.fixture
def collected(java):
    """A frozen JVM that has paused twice."""
    with Child(java("Scripted", collector="serial")) as jvm:
        jvm.do("gc")
        jvm.do("gc")
        kernel.freeze(jvm.pid)
        yield jvm


@pytest.mark.parametrize("option", ["-XX:+PerfDisableSharedMem", "-XX:-UsePerfData"])
@pytest.mark.parametrize("collector", ["serial", "parallel", "g1", "shenandoah"])
def test_without_counters_cpu_still_works(java, option, collector):
    result = run(java(option, "Churn", "200mb", "2", "16", collector=collector), "--no-log", program=FROM_OUTSIDE)
    assert_only_cpu_is_known(result.profile, "runs with " + option)
    assert result.profile["subject"]["collector"] == collector
    assert "Pauses        unknown" in result.stderr


def test_counters_names_the_option_that_hides_them(java):
    with Child(java("Scripted"), env=os.environ | {"JAVA_TOOL_OPTIONS": "-XX:-UsePerfData"}) as jvm:
        result = gcmeter("counters", jvm.pid)
    assert (result.returncode, result.stdout) == (2, "")
    assert "-XX:-UsePerfData" in result.stderr


def test_a_stale_file_with_the_jvms_pid_is_not_believed(java):
    plant = f'mkdir -p /tmp/hsperfdata_$(id -un) && cp "{OTHER_JVMS_FILE}" /tmp/hsperfdata_$(id -un)/$$ && exec "$@"'
    with Child(["sh", "-c", plant, "-", *java("-XX:+PerfDisableSharedMem", "Scripted")]) as jvm:
        jvm.do("gc")
        assert_only_cpu_is_known(stat(jvm.pid, program=FROM_OUTSIDE), "PerfDisableSharedMem")
        assert stat(jvm.pid)["pauses"]["count"] == 1


def test_another_jvms_file_in_its_place_is_not_believed(collected):
    path = kernel.counter_file(collected.pid)
    path.unlink()
    shutil.copy(OTHER_JVMS_FILE, path)
    profile = stat(collected.pid)
    if os.geteuid() == 0:
        assert profile["pauses"]["count"] == 2
    else:
        assert_only_cpu_is_known(profile, "deleted")


def test_a_fifo_in_its_place_does_not_block(java):
    # Every JVM that starts would wait for a FIFO in the machine's own /tmp.
    with Child(in_container(java("Scripted", collector="serial"))) as container:
        container.do("gc")
        [pid] = kernel.children(container.pid)
        path = Path(f"/proc/{pid}/root{kernel.counter_file(pid)}")
        path.unlink()
        os.mkfifo(path)
        assert stat(pid)["cpu"]["gc_ns"] > 0


@pytest.mark.parametrize("offset, reason", [(0, "CA FE C0 C0"), (32, "damaged"), (28, "damaged")])
def test_a_damaged_file_leaves_pauses_unknown(collected, offset, reason):
    with open(kernel.counter_file(collected.pid), "r+b") as file:
        file.seek(offset)
        file.write(b"\xff\xff\xff\x7f")
    assert_only_cpu_is_known(stat(collected.pid), reason)


@pytest.mark.parametrize("size", [0, 20, 5000])
def test_a_file_that_shrinks_while_it_is_watched(collected, public, size):
    with Child(
        [public / "gcmeter", "stat", collected.pid, "--interval", "20ms", "--json", "-"], ready=False
    ) as watcher:
        assert parse_profile(watcher.stdout.readline())["pauses"]["count"] == 0
        os.truncate(kernel.counter_file(collected.pid), size)
        after = next(profile for profile in map(parse_profile, watcher.stdout) if profile["warnings"])
        assert parse_profile(watcher.stdout.readline())["pauses"] is None
    assert after["pauses"] is None
    assert "unusable" in warnings(after)["no_hsperfdata"]


def test_stat_of_a_jvm_in_other_namespaces(java):
    with Child(in_container(java("Scripted", collector="serial"))) as container:
        container.do("gc")
        [pid] = kernel.children(container.pid)
        assert kernel.counter_file(pid).name == "1"
        profile = stat(pid)
        assert gcmeter("counters", pid, "sun.rt.javaCommand").stdout == 'sun.rt.javaCommand="Scripted"\n'
    assert (profile["subject"]["pid"], profile["pauses"]["count"], profile["warnings"]) == (pid, 1, [])


def test_run_of_a_jvm_in_other_namespaces(java):
    profile = run(in_container(java("Scripted", collector="serial")), input="gc\ngc\nspin x\n").profile
    assert profile["pauses"]["count"] == 2
    assert profile["cpu"]["gc_ns"] > 0


@pytest.fixture
def public_java(java):
    """A command that any user can run."""
    need_root()
    jdk = need_jdk(17)
    if execute([*as_user(NOBODY), jdk.tool("java"), "-version"]).returncode != 0:
        pytest.skip("needs a JDK 17 that every user can run")
    return java("Scripted", collector="serial", jdk=jdk)


def test_root_reads_another_users_jvm(public_java):
    with Child([*as_user(NOBODY), *public_java], cwd="/") as jvm:
        jvm.do("gc")
        assert stat(jvm.pid)["pauses"]["count"] == 1


def test_a_user_gets_the_cpu_of_anothers_jvm(public_java, public):
    with Child(public_java) as jvm:
        jvm.do("gc")
        kernel.freeze(jvm.pid)
        profile = stat(jvm.pid, program=[*as_user(NOBODY), public / "gcmeter"])
        assert profile["cpu"] == stat(jvm.pid)["cpu"]
    assert_only_cpu_is_known(profile, "Run gcmeter as root")
    assert profile["subject"]["name"] == "Scripted"


def test_a_uid_with_no_passwd_entry(public_java, public):
    user = as_user(WITHOUT_PASSWD_ENTRY)
    with Child([*user, *public_java], cwd="/") as jvm:
        jvm.do("gc")
        assert_only_cpu_is_known(stat(jvm.pid, program=FROM_OUTSIDE), "uid 54321 has no passwd entry")
        assert stat(jvm.pid, program=[*user, public / "gcmeter"])["pauses"]["count"] == 1
