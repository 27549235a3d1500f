"""`tune --load` and `compare --load` on a real server, under wrk, hey and ab."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys

import pytest

from harness import GCMETER, MS, ROOT, Child, gcmeter, need_tool, parse_profile, wait_until

sys.path.append(str(ROOT / "bench"))
from real_programs import free_port  # noqa: E402


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def compare(java, port, tmp_path):
    """The profile of one run of the server, and its configuration in the comparison."""

    def under(load, *arguments, release=None, script="{}"):
        server = script.format(shlex.join(java("WebServer", str(port), release=release, collector="serial")))
        options = ["-r", "1", "-w", "0", "--save", "runs", "--json", "-", "--load", load.format(f"127.0.0.1:{port}")]
        result = gcmeter("compare", *options, *arguments, server, cwd=tmp_path)
        [saved] = (tmp_path / "runs").iterdir()
        return parse_profile(saved.read_text()), json.loads(result.stdout)["configurations"][0]

    return under


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize(
    "load, throughput, p99",
    [
        ("wrk -t1 -c2 -d1s --latency http://{}/", r"Requests/sec: +(\S+)", r"99% +([\d.]+)(\w+)"),
        ("hey -n 300 -c 2 http://{}/", r"Requests/sec:\s+(\S+)", r"99%+ in (\S+) (s)ecs"),
        ("ab -n 300 -c 2 http://{}/", r"Requests per second: +(\S+)", r"99% +(\d+)()"),
    ],
    ids=["wrk", "hey", "ab"],
)
def test_the_figures_are_those_that_the_tool_printed_last(compare, tmp_path, port, load, throughput, p99):
    need_tool(load.split()[0])
    profile, configuration = compare(load + " >printed && cat printed && echo >>loads")
    printed = (tmp_path / "printed").read_text()
    number, unit = re.search(p99, printed).groups()
    assert profile["load"]["throughput"] == float(re.search(throughput, printed)[1])
    assert profile["load"]["p99"] == pytest.approx(float(number) * {"us": 1e3, "ms": 1e6, "": 1e6, "s": 1e9}[unit])
    assert profile["load"]["p50"] <= profile["load"]["p90"] <= profile["load"]["p99"] <= profile["load"]["latency_max"]
    assert configuration["metrics"]["throughput"]["mean"] == profile["load"]["throughput"]
    assert (tmp_path / "loads").read_text() == "\n\n" and (tmp_path / "stopped").read_text() == "in order\n"
    assert not is_listening(port)


@pytest.mark.parametrize("release", [8, 17])
def test_only_the_time_under_load_counts(compare, release):
    """The server collects five times as it starts, and three times in each load."""
    profile, _ = compare(f"{need_tool('hey')} -n 3 -c 1 http://{{}}/gc && sleep 0.3", release=release)
    assert profile["pauses"]["count"] == profile["pauses"]["full_count"] == 3
    assert 300 * MS < profile["wall_ns"] and profile["cpu"]["process_ns"] < 2 * profile["wall_ns"]
    assert {warning["code"] for warning in profile["warnings"]}.isdisjoint({"still_running", "log_left", "log_partial"})


def test_a_server_that_a_script_leaves_in_the_background_is_measured_and_stopped(compare, tmp_path, port):
    profile, _ = compare(f"{need_tool('hey')} -n 3 -c 1 http://{{}}/gc", script="setsid {} & sleep 0.1")
    assert profile["pauses"]["count"] == 3 and (tmp_path / "stopped").exists() and not is_listening(port)


def test_a_measure_reads_any_other_tool(compare):
    load = "curl -s http://{}/ && echo 'ops: 1' && echo 'ops: 12,500.5, slowest 1.5 ms, median 250, errors 0'"
    measures = [r"throughput=ops: ([\d,]+\.?\d*)", r"p99=slowest (\S+)", r"p50:us=median (\d+)", r"failed=errors (\d+)"]
    profile, _ = compare(load, *(f"--measure={each}" for each in measures))
    assert profile["load"] == {"throughput": 12500.5, "p99": 1.5 * MS, "p50": 0.25 * MS}


@pytest.mark.parametrize(
    "load", ["wrk -t1 -c2 -d1s http://{}/$path", "hey -n 20 -c 2 http://{}/$path", "ab -n 20 http://{}/$path"]
)
def test_failed_requests_fail_the_run(compare, load):
    """The warm-up passes."""
    need_tool(load.split()[0])
    _, configuration = compare("test -e warm && path=fail; touch warm; " + load)
    assert re.fullmatch(r"\d+ of the load's requests failed", configuration["failure"]["reason"])


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["--load", "true", "--goal", "throughput<=5"], "throughput>=5"),
        (["--load", "true", "--goal", "p99>=5ms"], "p99<=5ms"),
        (["--load", "true", "--measure", "p99=["], "not a regular expression"),
        (["--load", "true", "--measure", "p99=x"], "needs a group"),
        (["--load", "true", "--measure", "cpu=(x)"], "measures cpu itself"),
        (["--measure", "p99=(x)"], "--load"),
    ],
)
def test_what_is_refused_before_any_server_starts(arguments, message):
    result = gcmeter("tune", *arguments, "--", "java", "Nothing")
    assert result.returncode == 2 and message in result.stderr and "many times" not in result.stderr


def test_a_port_that_is_taken_is_not_loaded(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        load = f"touch loaded # http://127.0.0.1:{other.getsockname()[1]}/"
        result = gcmeter("tune", "--load", load, "--", "java", "Nothing", cwd=tmp_path)
    assert result.returncode == 2 and "listens on port" in result.stderr and os.listdir(tmp_path) == []


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_neither_the_server_nor_the_load_outlives_gcmeter(java, port, tmp_path, ending):
    load = f"sleep 100 & echo $! >pid.new; mv pid.new pid; wait # 127.0.0.1:{port}"
    command = [GCMETER, "tune", "--load", load, "--", *java("WebServer", str(port))]
    with Child(command, ready=False, cwd=tmp_path, stdin=subprocess.DEVNULL) as tuning:
        wait_until((tmp_path / "pid").exists)
        assert is_listening(port)
        tuning.send_signal(ending)
        wait_until(
            lambda: not is_listening(port) and not os.path.exists(f"/proc/{int((tmp_path / 'pid').read_text())}")
        )


@pytest.mark.alone
def test_tune_shrinks_a_server_and_keeps_its_goals(java, port, tmp_path, tab):
    """The load reports fixed figures, so that only the memory decides."""
    given = java("-Xms600m", "-Xmx600m", "-XX:+AlwaysPreTouch", "WebServer", str(port), collector="serial")
    load = f"{need_tool('hey')} -n 100 -c 2 http://127.0.0.1:{port}/ && echo 'rate 500, carts 70'"
    measures = ["--measure", r"throughput=rate (\d+)", "--measure", r"carts=carts (\d+)"]
    goals = ["--goal", "p99<=2s", "--goal", "carts>=50", "--minimize", "memory", "--budget", "100s"]
    files = ["--json", "tune.json", "--html", "tune.html"]
    result = gcmeter("tune", "--load", load, *measures, *goals, *files, "--", *given, cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    chosen = json.loads((tmp_path / "tune.json").read_text())["recommendation"]
    assert 20 << 20 < chosen["heap_bytes"] < 100 << 20 and chosen["metrics"]["carts"]["worst"] == 70
    assert "Throughput" in result.stdout and "Latency p99" in result.stdout and not is_listening(port)
    tab.get((tmp_path / "tune.html").as_uri())
    assert "Throughput by heap size" in tab.find_element("id", "charts").text
