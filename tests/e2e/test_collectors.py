"""Every collector of every JDK, against the kernel and the JVM's own tools and logs."""

import re

import pytest

import jdks
import kernel
from harness import MS, Child, groups, need_jdk, output_of, run, stat, warnings

CHURN = "300mb 2 16"
every_collector = pytest.mark.parametrize("release, collector", jdks.MATRIX)


def internal_threads(jdk, pid):
    """The ids of the collector's threads and the VM thread: a thread dump gives Java threads a #number."""
    dump = output_of([jdk.tool("jcmd"), pid, "Thread.print"])
    found = re.findall(r'^"(?!VM Periodic)[^"]+" os_prio=.* nid=(\w+)', dump, re.MULTILINE)
    return {int(tid, 0) for tid in found}


@every_collector
def test_stat_of_a_frozen_jvm_equals_the_kernels_sum(java, release, collector):
    with Child(java("Scripted", release=release, collector=collector)) as jvm:
        jvm.do("churn " + CHURN)
        jvm.do("gc")
        internal = internal_threads(need_jdk(release), jvm.pid)
        threads = kernel.freeze(jvm.pid)
        profile = stat(jvm.pid)

    name, generational, _ = jdks.COLLECTORS[collector]
    subject = profile["subject"]
    assert (subject["runtime"], subject["collector"], subject["generational"]) == ("hotspot", name, generational)
    assert (subject["name"], subject["pid"], subject["version"]) == ("Scripted", jvm.pid, need_jdk(release).version)
    assert profile["cpu"]["process_ns"] >= sum(thread.cpu for thread in threads.values())
    compilers = [t for t in threads.values() if re.match("C[12] Compil|Sweeper thread", t.name)]
    assert groups(profile)["jit"]["cpu_ns"] == sum(thread.cpu for thread in compilers)
    if collector == "epsilon":
        assert (profile["cpu"]["gc_ns"], profile["cpu"]["bound"]) == (0, "exact")
        return
    assert (profile["cpu"]["gc_ns"], profile["cpu"]["bound"]) == (sum(threads[tid].cpu for tid in internal), "upper")
    gc_groups = [group for group in profile["cpu"]["groups"] if group["gc"]]
    assert sum(group["threads"] for group in gc_groups) == len(internal)
    assert sum(group["run_queue_ns"] for group in gc_groups) == sum(threads[tid].run_queue for tid in internal)


def logged_pauses(log):
    """In ns. A pause inside another has no heap sizes on its line, or is tagged as a phase."""
    lines = re.findall(r"^\[gc *\] GC\(\d+\) Pause .* ([\d.]+)ms$", log, re.MULTILINE)
    lines += re.findall(r"^\[gc,phases *\] GC\(\d+\) (?:\w: )?Pause .* ([\d.]+)ms$", log, re.MULTILINE)
    return [float(ms) * MS for ms in lines]


def logged_stops(log):
    in_seconds = re.findall(r"threads were stopped: ([\d.]+) seconds", log)
    return [float(s) * 1e9 for s in in_seconds] + [int(ns) for ns in re.findall(r"Total: (\d+) ns", log)]


@every_collector
def test_run_agrees_with_the_jvms_log(java, release, collector, tmp_path):
    log = tmp_path / "gc.log"
    logging = [f"-Xlog:gc,gc+phases,safepoint:file={log}:tags"]
    if release == 8:
        logging = [f"-Xloggc:{log}", "-XX:+PrintGCApplicationStoppedTime"]
    # A young generation that holds the live set keeps full collections, which may nest in young ones, away.
    young = ["-Xms128m", "-Xmn48m"] if collector in ("serial", "parallel", "cms") else []
    result = run(java(*logging, *young, "Churn", *CHURN.split(), release=release, collector=collector), "--no-log")
    profile, text = result.profile, log.read_text()

    assert result.returncode == 0
    assert max(map(len, result.stderr[result.stderr.index("Churn (pid") :].splitlines())) <= 80
    assert profile["subject"]["collector"] == jdks.COLLECTORS[collector][0]
    assert (profile["cpu"]["gc_ns"] > 0) == (collector != "epsilon")
    assert profile["cpu"]["process_ns"] == pytest.approx(profile["command_cpu_ns"], abs=2 * MS)

    # The last safepoint, in which the JVM exits, is counted but never ends.
    stops = logged_stops(text)
    assert profile["safepoints"]["count"] - len(stops) in (0, 1)
    if collector == "epsilon":
        assert profile["pauses"]["count"] == 0
    elif collector in ("shenandoah", "genshen") or (release, collector) == (11, "zgc"):
        assert profile["pauses"] is None
        assert "-Xlog:gc" in warnings(profile)["pauses_not_counted"]
    elif release == 8:
        counted = re.findall(r"\[(?:GC pause|GC \(|Full GC)", text)
        assert profile["pauses"]["count"] == len(counted) > 0
        assert (profile["pauses"]["bound"] == "lower") == (collector == "g1")
    else:
        assert profile["pauses"]["count"] == len(logged_pauses(text)) > 0
    if profile["pauses"]:
        assert profile["pauses"]["total_ns"] <= profile["safepoints"]["stopped_ns"] <= profile["wall_ns"]


@pytest.mark.parametrize("release", jdks.RELEASES)
def test_string_deduplication_is_gc(java, release):
    with Child(java("-XX:+UseStringDeduplication", "Scripted", release=release)) as jvm:
        jvm.do("churn " + CHURN)
        threads = kernel.freeze(jvm.pid)
        dedup = groups(stat(jvm.pid))["conc_dedup"]
    assert dedup["gc"]
    assert dedup["cpu_ns"] == sum(thread.cpu for thread in threads.values() if "Dedup" in thread.name) > 0


def test_g1s_groups_are_those_of_the_jvms_own_counters(java):
    with Child(java("Scripted", release=25)) as jvm:
        jvm.do("churn " + CHURN)
        printed = output_of([need_jdk(25).tool("jcmd"), jvm.pid, "PerfCounter.print"])
        found = groups(stat(jvm.pid))
    counters = dict(re.findall(r"sun\.threads\.cpu_time\.(\w+)=(\d+)", printed))
    assert set(counters) == {name for name, group in found.items() if group["gc"]}
    # The counters lag behind the kernel.
    assert all(int(value) <= found[name]["cpu_ns"] for name, value in counters.items())
    assert int(counters["gc_parallel_workers"]) == pytest.approx(found["gc_parallel_workers"]["cpu_ns"], rel=0.1)


@pytest.mark.parametrize("collector", ["serial", "parallel", "g1"])
def test_a_jdk_8_without_thread_names_has_no_gc_figure(java, collector):
    jdk = need_jdk(8, names_threads=False)
    result = run(java("Churn", *CHURN.split(), jdk=jdk, collector=collector))
    assert result.profile["cpu"]["gc_ns"] is None
    assert list(groups(result.profile)) == ["unattributed"]
    assert "recent build" in warnings(result.profile)["gc_threads_unknown"]
    assert result.profile["pauses"]["count"] > 0
    assert re.search(r"Garbage collection +- +- +-", result.stderr)
