"""The JDK's tools and gcmeter read a native host's counters."""

import re
import signal

import pytest

import jdks
import kernel
from harness import (
    BUILD,
    GCMETER,
    MS,
    Child,
    execute,
    gcmeter,
    groups,
    need_jdk,
    output_of,
    parse_profile,
    run,
    stat,
    unshare,
    wait_until,
    warnings,
)

HOST = BUILD / "tests/host"
EXAMPLE = BUILD / "bin/example-collector"


def counters(pid):
    return dict(line.split("=", 1) for line in gcmeter("counters", pid).stdout.splitlines())


@pytest.mark.parametrize("release", jdks.RELEASES)
def test_the_jdks_tools_read_a_host_and_do_not_kill_it(release):
    jdk = need_jdk(release)
    with Child([HOST]) as host:
        host.do("cycles 7")
        assert f"{host.pid} host" in output_of([jdk.tool("jps")]).splitlines()
        table = output_of([jdk.tool("jstat"), "-gcutil", "-t", host.pid]).splitlines()[-2:]
        columns = dict(zip(*map(str.split, table)))
        assert (columns["YGC"], columns["GCT"]) == ("7", columns["YGCT"])
        printed = output_of([jdk.tool("jcmd"), host.pid, "PerfCounter.print"])
        assert counters(host.pid).items() <= dict(re.findall(r"^(.+?)=(.*)$", printed, re.MULTILINE)).items()
        for attach in (["jcmd", host.pid, "VM.version"], ["jstack", host.pid]):
            assert execute([jdk.tool(attach[0]), *attach[1:]]).returncode != 0
        host.do("cycles 1")


def test_a_counter_exists_only_for_a_group_in_use():
    with Child([HOST]) as host:
        host.do("cycles 100")
        found, profile = counters(host.pid), stat(host.pid)
    assert [name for name in found if name.startswith("sun.threads.cpu_time")] == ["sun.threads.cpu_time.vm"]
    assert found["sun.threads.total_gc_cpu_time"] == "0"
    assert (
        profile["cpu"]["gc_ns"] == int(found["gcmeter.cpu_time.gc_total"]) == groups(profile)["gc_operations"]["cpu_ns"]
    )
    assert groups(profile)["vm"]["cpu_ns"] + profile["cpu"]["gc_ns"] == int(found["sun.threads.cpu_time.vm"])
    assert not groups(profile)["vm"]["gc"]
    assert (profile["pauses"]["count"], profile["safepoints"]["count"], profile["stalls"]["count"]) == (100, 100, 100)
    assert (profile["subject"]["runtime"], profile["subject"]["name"], profile["warnings"]) == ("native", "host", [])


def test_a_window_without_a_flush_says_so():
    with Child([HOST]) as host:
        host.do("cycles 1")
        profile = stat(host.pid, "--duration", "20ms")
    assert profile["pauses"]["count"] == 0 and profile["pauses"]["max_ns"] is None
    assert "host_counters_lag" in warnings(profile)


@pytest.mark.parametrize("ending", ["", "exit\n"], ids=["destructor", "exit"])
def test_the_file_goes_at_exit(ending):
    with Child([HOST]) as host:
        path = kernel.counter_file(host.pid)
        assert path.exists()
        host.communicate(ending)
    assert host.returncode == 0 and not path.exists()


def test_a_forked_child_leaves_the_files_alone(tmp_path):
    with Child([HOST, tmp_path / "gc.jfr", 1 << 20]) as host:
        host.do("cycles 3")
        files = [kernel.counter_file(host.pid), tmp_path / "gc.jfr"]
        before = [path.read_bytes() for path in files]
        host.do("fork")
        assert [path.read_bytes() for path in files] == before


def test_one_meter_in_a_process_publishes():
    with Child([HOST]) as host:
        host.send("second")
        assert host.stdout.readline() == "Device or resource busy\n"
        assert kernel.counter_file(host.pid).exists()


def test_a_starting_jvm_leaves_the_file_alone(java):
    with Child([HOST]) as host:
        output_of(java("Idle"))
        assert kernel.counter_file(host.pid).exists()


@pytest.mark.parametrize(
    "set_up, error",
    [
        ("mount -t tmpfs -o size=8k none /tmp", "No space left"),
        ("mount -t tmpfs none /tmp && mkdir /tmp/victim && ln -s victim /tmp/hsperfdata_root", "Not a directory"),
    ],
)
def test_a_host_runs_on_without_its_counters(set_up, error):
    script = f"cd '{EXAMPLE.parent}' && {set_up} && ./example-collector --seconds 0.1 && find /tmp -type f"
    printed = output_of([*unshare("--mount"), "sh", "-c", script])
    assert f"The counters are not published: {error}" in printed and "/tmp/" not in printed


def test_the_example_collector_agrees_with_the_kernel():
    with Child([EXAMPLE, "--seconds", "100", "--workers", "2"], ready=False) as example:
        wait_until(lambda: int(counters(example.pid).get("gcmeter.pauses.count", 0)) >= 10)
        threads = kernel.freeze(example.pid)
        profile = stat(example.pid)
        example.send_signal(signal.SIGCONT)
    # The first thread is the application, and the last is the VM thread. One cycle may not be flushed yet.
    gc_threads = sum(thread.cpu for thread in list(threads.values())[1:-1])
    published = sum(groups(profile)[name]["cpu_ns"] for name in ("gc_parallel_workers", "gc_conc_sweep"))
    assert gc_threads / 2 < published <= gc_threads
    assert profile["cpu"]["bound"] == "lower"


def test_run_gives_the_figures_that_the_host_prints():
    result = run([EXAMPLE, "--seconds", "3"])
    printed = float(re.search(r"Garbage collection +([\d.]+)", result.stdout)[1])
    assert result.profile["cpu"]["gc_ns"] == pytest.approx(printed * 1e9, abs=MS)
    assert result.profile["cpu"]["bound"] == "exact"
    assert result.profile["pauses"]["count"] == int(re.search(r"Pauses +(\d+)", result.stdout)[1])
    assert max(map(len, (result.stdout + result.stderr).splitlines())) <= 80


def test_run_finds_a_host_that_starts_late(tmp_path):
    script = ["sh", "-c", 'sleep 0.5; exec "$0"', HOST]
    with Child([GCMETER, "run", "--json", tmp_path / "p.json", "--", *script]) as watched:
        [host] = [pid for pid in kernel.children(watched.pid) if kernel.threads(pid)[pid].name == "host"]
        wait_until(lambda: kernel.has_open(watched.pid, kernel.counter_file(host)))
        watched.communicate("unflushed 3\n")
    assert parse_profile((tmp_path / "p.json").read_text())["pauses"]["count"] == 3
