"""A JVM with no log gives single stops. Its own log, which gcmeter is not shown, says what is true."""

import re
import shlex
import statistics
from pathlib import Path

import pytest

import jdks
import polling
from harness import (
    FROM_OUTSIDE,
    GCMETER,
    Child,
    gcmeter,
    in_container,
    need_jdk,
    output_of,
    run,
    stat,
    wait_until,
    warnings,
)
from island import assert_promtool_accepts

STOPPING = [(8, "cms"), (8, "parallel"), (11, "g1"), (17, "serial"), (21, "parallel"), (25, "g1")]
HIDDEN = "-XX:+PerfDisableSharedMem"


@pytest.mark.alone
@pytest.mark.parametrize("release, collector", STOPPING)
def test_pauses_are_those_of_the_log(java, tmp_path, release, collector):
    command = java("-Xms128m", "-Xmn32m", "Steady", "1", "200", release=release, collector=collector)
    (polled, found), (logged, true) = polling.measure(GCMETER, command, release, tmp_path)
    assert len(found) == len(true) > 2
    for column, tolerance in [("duration_ms", 0.2), ("uptime_s", 0.05), ("heap_after_bytes", 2 << 20)]:
        errors = [abs(float(a[column]) - float(b[column])) for a, b in zip(found, true) if a[column]]
        assert statistics.median(errors) < tolerance, column
    assert polled["triggers"] == logged["triggers"]
    assert polled["heap"]["allocated_bytes"] == pytest.approx(logged["heap"]["allocated_bytes"], rel=0.2)
    assert polled["worst_stops"][0]["cause"] and [source["kind"] for source in polled["sources"]] == [
        "proc",
        "hsperfdata",
    ]


@pytest.mark.alone
@pytest.mark.parametrize("release, collector", [(17, "serial"), (21, "parallel")])
def test_collections_that_come_faster_than_the_polls_keep_their_rates(java, release, collector):
    young = ["-Xms128m", "-Xmn1m", "-XX:-UseAdaptiveSizePolicy"]
    command = java(*young, "Paced", "1", "600", "1", "20", release=release, collector=collector)
    polled = run(command, "--no-log").profile
    assert "stops_merged" in warnings(polled) and not polled["verdict"]["text"].startswith("Nothing stands out")
    assert polled["heap"]["allocated_bytes"] == pytest.approx(600 << 20, rel=0.2)


@pytest.mark.parametrize("release, collector", [(11, "zgc"), (17, "shenandoah"), (25, "zgen")])
def test_a_concurrent_collector_is_not_called_healthy_by_its_stops(java, release, collector):
    result = run(java("Steady", "0.5", "200", release=release, collector=collector), "--no-log")
    assert result.profile["worst_stops"] and "Healthy" not in result.stderr


def test_a_jvm_that_gcmeter_could_not_watch_keeps_its_sum(java):
    script = "sleep 0.5; kill -STOP $PPID; sleep 0.8; kill -CONT $PPID; wait"
    command = shlex.join(java("-Xmn16m", "Steady", "1.5", "200", collector="serial"))
    profile = run(["sh", "-c", f"{command} & {script}"]).profile
    assert "stops_merged" in warnings(profile)
    assert sum(phase["total_ns"] for phase in profile["phases"]) == profile["pauses"]["total_ns"]


def late_threads(profile):
    return [stop.get("late_thread") for stop in profile["worst_stops"] if stop["reach_ns"] > 80e6]


@pytest.mark.alone
@pytest.mark.parametrize(
    "release, options",
    [(release, []) for release in jdks.RELEASES]
    + [(release, ["-XX:-UseCompressedOops", "-XX:-UseCompressedClassPointers"]) for release in (8, 11, 21, 25)]
    + [(17, ["-XX:-UseCompressedOops"]), (25, ["-XX:+UseCompactObjectHeaders", HIDDEN])],
)
def test_the_late_thread_and_its_method(java, release, options):
    command = java(*options, "-Xmn16m", "Steady", "0.8", "200", "400", release=release, collector="serial")
    profile = run(command, *(["--no-log"] if options else [])).profile
    named = [late for late in late_threads(profile) if late]
    # With no file to remove, an exit looks like a kill. Its safepoint never ends, so no method is known.
    at_exit = polling.LATE_THREAD | {"method": None}
    if HIDDEN in options and "stop_unfinished" in warnings(profile) and at_exit in named:
        named.remove(at_exit)
    assert named and all(late == polling.LATE_THREAD for late in named)
    assert "Steady.spin" in profile["findings"][0]["evidence"]


@pytest.mark.alone
@pytest.mark.parametrize("release", [8, 25])
def test_a_thread_that_is_late_for_one_safepoint_after_another_is_named_in_each(java, release):
    profile = run(java("-Xbatch", "-Xmx32m", "SlowSafepoint", release=release, collector="serial")).profile
    stops = sorted((stop for stop in profile["worst_stops"] if stop["reach_ns"] > 80e6), key=lambda s: s["start_ns"])
    assert len(stops) >= 4
    late = [stop.get("late_thread") or {} for stop in stops[:3]]
    assert [thread.get("name") for thread in late] == 3 * ["spinner"]
    # A poll that falls just as another thread stops cannot tell that the place is still that of the last safepoint.
    assert {thread["method"] for thread in late} - {None} == {"SlowSafepoint.spin"}


@pytest.mark.parametrize("release, options", [(8, []), (25, []), (17, ["--log-children"])])
def test_run_tells_how_each_jvm_of_a_script_ended(java, tmp_path, release, options):
    def ending(line, end="wait"):
        command = shlex.join(
            map(
                str,
                java(
                    "-XX:-CreateCoredumpOnCrash",
                    "-XX:+IgnoreUnrecognizedVMOptions",
                    "Scripted",
                    release=release,
                    collector="serial",
                ),
            )
        )
        script = f"ulimit -c 0; mkfifo in; {command} <in >out & exec 3>in; rm in; "
        script += (
            f"until grep -q ready out; do sleep 0.05; done; sleep 0.3; echo {line} >&3; {end}; exec 3>&-; wait; rm out"
        )
        return run(["sh", "-c", script], *options, cwd=tmp_path).profile["runs"][0]["ending"]

    assert ending("gc", "true") == ending("exit 1") == "exited"
    assert ending("crash 20") == ending("gc", "kill -9 $!") == "killed"


@pytest.mark.parametrize("release", jdks.RELEASES)
def test_hidden_counters_and_the_flags_in_effect(java, tmp_path, release):
    (tmp_path / "flags").write_text("MaxMetaspaceSize=64m\n+AlwaysPreTouch\n")
    command = java(HIDDEN, f"-XX:Flags={tmp_path}/flags", "-Xmx101m", "Scripted", release=release, collector="parallel")
    with Child(command) as jvm:
        jvm.do("gc")
        profile = stat(jvm.pid)
    true = dict(re.findall(r"(\w+) +:?= (\d+)", output_of([*command[:-1], "-XX:+PrintFlagsFinal", "-version"])))
    assert profile["pauses"]["count"] >= 1 and not warnings(profile)
    for key, flag in [("max_heap_bytes", "MaxHeapSize"), ("parallel_workers", "ParallelGCThreads")]:
        assert profile["settings"][key] == int(true[flag])
    assert {"-XX:MaxMetaspaceSize=67108864", "-XX:+AlwaysPreTouch"} <= set(profile["subject"]["options"])


def test_hidden_counters_in_a_container(java):
    profile = run(in_container(java(HIDDEN, "-Xmn16m", "Steady", "0.5", "200", collector="serial"))).profile
    assert profile["pauses"]["count"] > 2 and profile["pauses"]["max_ns"] > 0


def test_where_memory_may_not_be_read_all_else_works(java):
    with Child(java("-Xmn16m", "Steady", "60", "200", collector="serial"), ready=False) as jvm:
        wait_until(lambda: stat(jvm.pid)["pauses"])
        profile = stat(jvm.pid, "--duration", "1s", program=FROM_OUTSIDE)
    assert profile["pauses"]["max_ns"] > 0 and "CAP_SYS_PTRACE" in warnings(profile)["memory_denied"]


def test_the_commands_for_a_log_work(java):
    with Child(java("-Xmx600m", "Scripted", collector="serial")) as jvm:
        jvm.send("churn 100000mb 1 250")
        text = gcmeter("stat", jvm.pid, "--duration", "3s").stdout
        start, end = (shlex.split(line) for line in re.findall(r"^ +(jcmd .*)", text, re.M))
        jcmd, log = need_jdk().tool("jcmd"), Path(f"/tmp/gc-{jvm.pid}.log")
        try:
            assert output_of([jcmd, *start[1:]]).strip().endswith("Command executed successfully")
            wait_until(lambda: "Pause" in log.read_text())
            output_of([jcmd, *end[1:]])
            assert str(log) not in output_of([jcmd, jvm.pid, "VM.log", "list"])
        finally:
            log.unlink(missing_ok=True)


def test_top_and_serve_have_findings_buckets_and_pools(island, java):
    server = island.serve()
    jvm = island.start(java("-Xmx80m", "Churn", "600s", "1", "64", collector="serial"), ready=False)
    wait_until(lambda: server.scrape().sum("gcmeter_finding", pid=jvm.inner, code="full_collections"))
    scrape = server.scrape()
    assert_promtool_accepts(scrape)
    assert 0 < scrape.sum("gcmeter_pause_duration_seconds_bucket", le="+Inf") <= scrape.sum("gcmeter_pauses_total") + 1
    pools = sum(scrape.sum("gcmeter_pool_used_bytes", pool=pool) for pool in ("eden", "survivor", "old"))
    assert pools == scrape.sum("gcmeter_heap_used_bytes")
    assert re.search(rf"Process {jvm.inner}: [^:]*-Xmx", island.output_of([GCMETER, "top", "--interval", "2s"]))


def test_serve_reads_memory_only_when_asked(island, java):
    island.start(java(HIDDEN, "Scripted")).do("gc")
    assert island.serve().scrape().sum("gcmeter_pauses_total") is None
    assert island.serve("--read-memory").scrape().sum("gcmeter_pauses_total") >= 1


def test_a_concurrent_collector_with_no_log_says_that_stalls_are_unknown(java):
    command = java("Churn", "200mb", "1", "8", collector="zgc")
    assert "stalls_unseen" in warnings(run(command, "--no-log").profile)
    assert "stalls_unseen" not in warnings(run(command).profile)
