"""`memory` against the JVM's own tracking, its bean and the kernel. Kills happen in a real cgroup."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import tracking
from harness import FROM_OUTSIDE, GCMETER, ROOT, Child, as_user, codes, gcmeter, need_jdk, need_tool, output_of
from harness import parse_profile, report, run, stat, wait_until, warnings

sys.path.append(str(ROOT / "bench"))
from situations import memory_limit  # noqa: E402

MIB = 1 << 20
SOME_JVMS = [(8, "cms"), (8, "parallel"), (11, "g1"), (11, "zgc"), (17, "zgc"), (17, "shenandoah"), (21, "serial")]
SOME_JVMS += [(21, "zgc"), (25, "g1"), (25, "zgen")]


def profile_of(pid, *arguments, program=(GCMETER,)):
    return parse_profile(output_of([*program, "memory", pid, "--json", "-", *arguments]))


def memory_of(pid, **options):
    return profile_of(pid, **options)["memory"]


def parts(memory):
    return {part["name"]: part for part in memory["parts"]}


def bean(jvm):
    jvm.send("bean")
    figures = tuple(map(int, jvm.stdout.readline().split()))
    jvm.await_ready()
    return figures


@contextlib.contextmanager
def container(megabytes):
    with contextlib.ExitStack() as stack:
        try:
            prefix = stack.enter_context(memory_limit(megabytes))
        except OSError:
            pytest.skip("needs permission to make a cgroup with a memory limit")
        yield prefix


@pytest.mark.parametrize("release", [11, 25])
def test_metaspace_is_found_while_classes_are_loaded(java, release):
    with Child(java("Resident", "grow:loaders=300", release=release, collector="g1")) as jvm:
        assert all("metaspace" in parts(memory_of(jvm.pid)) for _ in range(8))


@pytest.mark.parametrize("release, collector", SOME_JVMS)
def test_the_parts_are_those_of_the_jvms_own_tracking(java, release, collector):
    holds = "heap=40 direct=20 threads=40 deflaters=40 loaders=1000".split()
    with Child(java(tracking.OPTION, "Resident", *holds, release=release, collector=collector)) as jvm:
        # Reading the bean mends the pointers that ZGC left stale, so gcmeter reads first.
        memory = memory_of(jvm.pid)
        assert (memory["direct_buffer_bytes"], memory["direct_buffers"]) == bean(jvm)
        for name, (ours, theirs) in tracking.differences(need_jdk(release), jvm.pid, memory_of).items():
            assert ours == pytest.approx(theirs, rel=0.01 if name == "total" else 0.02, abs=2 * MIB), name
        assert list(parts(memory)) == "heap metaspace code_cache stacks gc malloc files other".split()
        assert parts(memory)["malloc"]["bytes"] > 28 * MIB and parts(memory)["other"]["bytes"] < 4 * MIB
        assert memory["threads"] > 40 and parts(memory)["heap"]["limit_bytes"] == 128 * MIB


@pytest.mark.parametrize(
    "holds, named",
    [
        ("direct=100", "direct buffers"),
        ("deflaters=400", "native allocations"),
        ("threads=400", "thread stacks"),
        ("loaders=12000", "Metaspace"),
        ("freed=400", "freed memory that malloc keeps"),
        ("mapped=150", "mapped files"),
    ],
)
def test_the_part_that_was_planted_is_named_first(java, tmp_path, holds, named):
    with Child(
        java("-Xint", "-Xmx256m", "-Xms64m", "-Xmn4m", "-XX:MetaspaceSize=1g", "Resident", holds, collector="serial"),
        cwd=tmp_path,
    ) as jvm:
        assert re.match(rf"Of [\d.]+ MiB, [\d.]+ MiB are {named};", output_of([GCMETER, "memory", jvm.pid]))


@pytest.mark.parametrize(
    "release, collector, options",
    [(8, "parallel", []), (17, "g1", []), (17, "zgc", []), (21, "shenandoah", []), (25, "zgen", [])]
    + [(25, "g1", ["-XX:+UseCompactObjectHeaders"]), (17, "serial", ["-XX:-UseCompressedOops"])],
)
def test_direct_buffers_are_right_or_unknown_while_objects_move(java, release, collector, options):
    with Child(java(*options, "Resident", "direct=1", release=release, collector=collector)) as jvm:
        before = bean(jvm)[0]
        assert stat(jvm.pid)["memory"]["direct_buffer_bytes"] == before
        jvm.do("churn")
        for added in range(1, 13):
            jvm.do("direct=1")
            assert stat(jvm.pid)["memory"]["direct_buffer_bytes"] in (None, before + added * MIB)


def test_freed_memory_is_what_a_trim_gives_back(java):
    with Child(java("Resident", "freed=400", release=21)) as jvm:
        jcmd = [need_jdk(21).tool("jcmd"), jvm.pid]
        output_of([*jcmd, "VM.version"])
        freed, before = memory_of(jvm.pid)["malloc_free_bytes"], tracking.resident(jvm.pid)
        output_of([*jcmd, "System.trim_native_heap"])
        assert freed > 50 * MIB and freed == pytest.approx(before - tracking.resident(jvm.pid), rel=0.1)


@pytest.mark.parametrize("release", [8, 17])
def test_the_remedy_for_freed_memory_gives_it_back(java, release):
    def command(*options):
        return java(*options, "Resident", "freed=400", release=release)

    with Child(command()) as jvm:
        profile = profile_of(jvm.pid)
    [finding] = profile["findings"]
    assert finding["code"] == "malloc_retention" and bool(finding["options"]) == (release == 17)
    environment = os.environ | dict(each.split("=") for each in finding.get("environment", []))
    most = profile["memory"]["resident_bytes"] - 0.7 * profile["memory"]["malloc_free_bytes"]
    with Child(command(*finding["options"]), env=environment) as jvm:
        wait_until(lambda: tracking.resident(jvm.pid) < most)
        assert codes(profile_of(jvm.pid)) == []


def test_without_reading_memory_the_lumps_are_named(java):
    with Child(java("Resident", "heap=40", "direct=50")) as jvm:
        whole, profile = memory_of(jvm.pid), profile_of(jvm.pid, program=FROM_OUTSIDE)
        text = output_of([*FROM_OUTSIDE, "memory", jvm.pid])
    memory = profile["memory"]
    assert parts(memory)["other"]["includes"] == ["metaspace", "gc", "malloc"] and "memory_denied" in warnings(profile)
    assert memory["direct_buffer_bytes"] is None and memory["malloc_free_bytes"] is None
    for name in ("heap", "code_cache", "stacks", "files"):
        assert parts(memory)[name]["bytes"] == pytest.approx(parts(whole)[name]["bytes"], abs=2 * MIB)
    assert '"Other" includes Metaspace, GC tables, malloc.' in text


def test_another_users_process_has_only_what_the_kernel_tells_everyone(java, public):
    with Child(java("Resident")) as jvm:
        profile = profile_of(jvm.pid, program=[*as_user(65534), public / "gcmeter"])
        assert profile["memory"]["resident_bytes"] == pytest.approx(tracking.resident(jvm.pid), rel=0.02)
    assert list(parts(profile["memory"])) == ["files", "other"] and "memory_unsplit" in warnings(profile)


def test_under_jemalloc_the_collectors_tables_are_lumped_with_malloc(java):
    library = next(Path("/usr/lib").glob("*/libjemalloc.so.2"), None) or pytest.skip("needs jemalloc")
    with Child(java("Resident", "direct=80"), env=os.environ | {"LD_PRELOAD": str(library)}) as jvm:
        memory = memory_of(jvm.pid)
    assert parts(memory)["malloc"]["includes"] == ["gc"] and parts(memory)["malloc"]["bytes"] > 80 * MIB
    assert parts(memory)["metaspace"]["bytes"] < 10 * MIB and memory["malloc_free_bytes"] is None
    assert "are direct buffers" in memory["text"]


def test_a_process_that_is_no_jvm():
    script = "import mmap; a = bytes([1]) * (60 << 20); b = mmap.mmap(-1, 30 << 20, mmap.MAP_PRIVATE)\n"
    with Child([sys.executable, "-c", script + "b.write(a[: 30 << 20]); print('ready', flush=True); input()"]) as child:
        memory = memory_of(child.pid)
        assert memory["resident_bytes"] == pytest.approx(tracking.resident(child.pid), rel=0.01)
    assert list(parts(memory)) == ["stacks", "malloc", "files", "other"]
    assert 60 * MIB < parts(memory)["malloc"]["bytes"] < 66 * MIB and 30 * MIB < parts(memory)["other"]["bytes"]


@pytest.mark.release_only
def test_it_opens_no_smaps_and_makes_no_page_resident(java, tmp_path):
    with Child(java("-Xint", "Resident", "deflaters=50", "threads=20", collector="serial")) as jvm:
        stat(jvm.pid)
        before = tracking.status(jvm.pid)
        trace = [need_tool("strace"), "-f", "-o", tmp_path / "calls", "-e", "trace=openat,pread64"]
        output_of([*trace, GCMETER, "memory", jvm.pid])
        after = tracking.status(jvm.pid)
    calls = (tmp_path / "calls").read_text()
    assert "pagemap" in calls and "smaps" not in calls
    assert after["VmRSS"] - before["VmRSS"] < MIB and after["VmPTE"] - before["VmPTE"] <= 16384


def test_a_window_says_what_grows(java):
    with Child(java("-XX:MaxDirectMemorySize=2g", "Resident", "direct=30", "grow:direct=2")) as jvm:
        profile = profile_of(jvm.pid, "--duration", "3s")
    first = profile["memory"]["growth"][0]
    assert (first["name"], first["steady"]) == ("direct_buffers", True)
    assert first["bytes_per_hour"] == pytest.approx(20 * MIB * 3600, rel=0.5)
    facts = profile["findings"][0]["facts"]
    assert (codes(profile)[0], facts["part"], facts["use"]) == ("native_growth", "malloc", "direct_buffers")


def test_memory_that_was_taken_once_is_not_growth(java):
    with Child(java("Resident", "direct=30")) as jvm:
        with subprocess.Popen([GCMETER, "memory", str(jvm.pid), "--duration=3s", "--json=-"], stdout=-1) as watch:
            time.sleep(1)
            jvm.do("direct=60")
            profile = parse_profile(watch.communicate()[0])
    assert "native_growth" not in codes(profile)


def test_run_has_the_split_near_the_peak(java):
    command = ["sh", "-c", '(sleep 1; echo direct=100; sleep 4) | "$@"', "-", *java("Resident")]
    memory = run(command).profile["memory"]
    assert memory["direct_buffer_bytes"] >= 85 * MIB and "are direct buffers" in memory["text"]


def test_the_containers_view(java, tmp_path):
    with container(500) as inside, Child([*inside, *java("Resident", "direct=50")]) as jvm:
        in_memory = Path(f"/dev/shm/gcmeter-test-{jvm.pid}")
        try:
            output_of([*inside, "sh", "-c", f"head -c 60M /dev/zero >{in_memory}; head -c 40M /dev/zero >{tmp_path}/f"])
            script = "a = bytes([1]) * (30 << 20); print('ready', flush=True); input()"
            with Child([*inside, sys.executable, "-c", script]):
                memory, own = memory_of(jvm.pid), tracking.status(jvm.pid)["RssAnon"]
        finally:
            in_memory.unlink()
    assert memory["limit_bytes"] == 500 * MIB
    use = memory["container"]
    assert (
        use["process_bytes"] == pytest.approx(own, abs=3 * MIB) and 28 * MIB < use["other_processes_bytes"] < 45 * MIB
    )
    assert use["tmpfs_bytes"] + use["page_cache_bytes"] > 97 * MIB and use["tmpfs_bytes"] > 58 * MIB


@pytest.mark.parametrize("holds, use", [("direct=260", "direct_buffers"), ("threads=700", "stacks")])
def test_a_limit_that_is_near_names_the_part_and_not_the_heap(java, holds, use):
    command = java("-Xint", "-Xmx200m", "-XX:MaxDirectMemorySize=1g", "Resident", holds, collector="serial")
    with container(400) as inside, Child([*inside, *command]) as jvm:
        finding = profile_of(jvm.pid)["findings"][0]
    assert (finding["code"], finding["facts"]["use"]) == ("container_limit", use)
    assert "-Xmx" not in " ".join([finding["remedy"], *finding["options"]])


def recorded_until_its_end(command, folder):
    with container(280) as inside, Child([*inside, *command]) as jvm:
        with subprocess.Popen([GCMETER, "record", folder, str(jvm.pid)], stderr=subprocess.DEVNULL):
            status = jvm.wait()
    return status


@pytest.mark.parametrize(
    "grows, use", [("direct=4", "direct_buffers"), ("deflaters=20", "malloc"), ("threads=12", "stacks")]
)
def test_the_recorder_names_what_grew_before_a_kill(java, tmp_path, grows, use):
    command = java("-Xint", "-Xmx64m", "-XX:MaxDirectMemorySize=1g", "Resident", f"grow:{grows}", collector="serial")
    assert recorded_until_its_end(command, tmp_path) == -signal.SIGKILL
    profile = report(tmp_path)
    assert profile["ending"] == "killed_for_memory" and codes(profile)[:2] == ["native_growth", "killed_for_memory"]
    assert profile["findings"][0]["facts"]["use"] == use and "-Xmx" not in str(profile["findings"])
    explained = " ".join(gcmeter("explain", tmp_path).stdout.split())
    assert profile["findings"][0]["title"] in explained and "Growth in" in explained


def test_the_limit_for_direct_buffers_ends_the_kills(java, tmp_path):
    def command(*options):
        given = ["-Xmx64m", "-XX:MaxDirectMemorySize=1g", *options]
        return java(*given, "Resident", "grow:dropped=5", collector="serial")

    assert recorded_until_its_end(command(), tmp_path) == -signal.SIGKILL
    [option] = report(tmp_path)["findings"][0]["options"]
    with container(280) as inside, Child([*inside, *command(option)]) as jvm:
        jvm.do("dropped=2000")
        assert jvm.poll() is None


def test_a_recording_has_what_the_jvm_counts(java, tmp_path):
    events = ("DirectBufferStatistics", "ResidentSetSize", "NativeMemoryUsage", "JavaThreadStatistics")
    recording = "-XX:StartFlightRecording=filename=r.jfr" + "".join(f",jdk.{e}#period=300ms" for e in events)
    command = java(recording, "-XX:NativeMemoryTracking=summary", "Resident", "direct=70", release=21)
    with Child(command, cwd=tmp_path) as jvm:
        time.sleep(2)
        size, direct = tracking.resident(jvm.pid), bean(jvm)[0]
        jvm.communicate()
    memory = report(tmp_path / "r.jfr")["memory"]
    assert memory["direct_buffer_bytes"] == direct and memory["resident_bytes"] == pytest.approx(size, rel=0.2)
    assert memory["threads"] > 3 and {part["name"]: part["bytes"] for part in memory["tracked"]}["malloc"] > direct


def test_the_limit_for_metaspace_turns_the_kill_into_an_error(java, tmp_path):
    def command(*options):
        return java(
            "-Xmx64m", "-XX:+ExitOnOutOfMemoryError", *options, "Resident", "grow:loaders=600", collector="serial"
        )

    assert recorded_until_its_end(command(), tmp_path / "before") == -signal.SIGKILL
    [finding] = [each for each in report(tmp_path / "before")["findings"] if each["code"] == "native_growth"]
    assert finding["facts"]["use"] == "metaspace"
    assert recorded_until_its_end(command(*finding["options"]), tmp_path / "after") == 3
