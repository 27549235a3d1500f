"""`serve` as an HTTP server, and under the real Prometheus."""

import contextlib
import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import urllib.parse

import pytest

import kernel
from harness import GCMETER, PATIENCE, ROOT, Child, execute, output_of, parse_profile, wait_until
from island import HOST, Island, fetch, prometheus_tool


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), PATIENCE)


def test_routes_share_one_connection(island):
    connection = http.client.HTTPConnection("127.0.0.1", island.serve().port)
    for method, path, status, start in [
        ("GET", "/healthz", 200, b"ok"),
        ("HEAD", "/metrics", 200, b""),
        ("GET", "/metrics?x=1", 200, b"# HELP"),
        ("GET", "/", 404, b"gcmeter serves"),
        ("DELETE", "/metrics", 405, b"Only"),
    ]:
        connection.request(method, path)
        response = connection.getresponse()
        assert (response.status, response.will_close) == (status, False)
        assert response.read().startswith(start)


@pytest.mark.parametrize(
    "request_bytes, status",
    [
        (b"\x16\x03\x01 not http\r\n\r\n", b"400"),
        (b"GET /metrics HTTP/1.1\r\nX: " + b"x" * 9000 + b"\r\n\r\n", b"431"),
        (b"POST /metrics HTTP/1.1\r\nContent-Length: 5\r\n\r\n", b"405"),
    ],
    ids=["garbage", "large", "body"],
)
def test_a_bad_request_is_refused_and_closed(island, request_bytes, status):
    server = island.serve()
    with connect(server) as client:
        client.sendall(request_bytes)
        answer = client.recv(4096)
    assert answer.split()[1] == status and b"Connection: close" in answer
    assert server.scrape().sum("gcmeter_build_info") == 1


def test_idle_and_slow_clients_are_dropped_and_do_not_block_a_scrape(island):
    server = island.serve(program=["prlimit", "--nofile=256", GCMETER])
    island.start([HOST])
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(connect(server)) for _ in range(300)]
        clients[-1].sendall(b"GET /metr")
        clients[-2].sendall(b"GET /metrics HTTP/1.1\r\n\r\n" * 2000)
        assert len(server.scrape().processes()) == 1
        assert clients[0].recv(1) == b""
        clients[-1].setblocking(False)
        with pytest.raises(BlockingIOError):
            clients[-1].recv(1)
        clients[-1].setblocking(True)
        assert clients[-1].recv(1) == b""


def test_it_ends_cleanly_on_sigterm(island):
    server = island.serve()
    with connect(server):
        server.scrape()
        os.kill(server.outer, signal.SIGTERM)
        assert (server.wait(), server.stdout.read()) == (0, "")


def test_an_address_that_cannot_be_used_is_named(island):
    taken = f"127.0.0.1:{island.serve().port}"
    for address, message in [(taken, "in use"), ("9746", "HOST:PORT"), ("localhost:99999", "HOST:PORT"), ("x:1", "IP")]:
        result = execute([*island.enter, GCMETER, "serve", "--listen", address])
        assert result.returncode == 2 and message in result.stderr


def test_the_rules_and_queries_use_only_the_metrics_that_there_are():
    page = (ROOT / "docs/reference/metrics.md").read_text()
    for path in ("deploy/prometheus/rules.yml", "deploy/grafana/dashboard.json", "docs/reference/fleet.md"):
        text = re.sub(r"_(bucket|count)\b", "", (ROOT / path).read_text())
        assert set(re.findall(r"(?<!:)\bgcmeter_\w+", text)) <= set(re.findall(r"\w+", page))


def test_the_rules_pass_their_tests():
    output_of([prometheus_tool("promtool"), "test", "rules", ROOT / "deploy/prometheus/rules_test.yml"])


@contextlib.contextmanager
def prometheus(servers, folder):
    """A function that asks it. Its rules are the shipped ones, with seconds for minutes."""
    rules = (ROOT / "deploy/prometheus/rules.yml").read_text()
    (folder / "rules.yml").write_text(re.sub(r"(\[|for: )(\d+)m", r"\1\2s", rules))
    targets = [f"127.0.0.1:{server.port}" for server in servers]
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yml"],
        "scrape_configs": [{"job_name": "gcmeter", "static_configs": [{"targets": targets}]}],
    }
    (folder / "config.yml").write_text(json.dumps(config))
    options = ["--config.file=config.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0"]
    with Child([prometheus_tool("prometheus"), *options], False, cwd=folder, stderr=subprocess.STDOUT) as child:
        log = ""
        while not ("Listening on" in log and "ready to receive" in log):
            log += child.stdout.readline() or pytest.fail(log)
        address = re.search(r'Listening on" address=(\S+)', log)[1]

        def ask(query):
            answer = json.loads(fetch(f"http://{address}/api/v1/query?" + urllib.parse.urlencode({"query": query})))
            return {row["metric"].get("name"): float(row["value"][1]) for row in answer["data"]["result"]}

        yield ask


@pytest.mark.alone
def test_prometheus_scrapes_two_hosts(island, java, tmp_path):
    with Island() as other, prometheus([island.serve("--read-memory"), other.serve()], tmp_path) as ask:
        island.start(java("-Xmx80m", "Churn", "600s", "1", "64", collector="serial"), ready=False)
        worker, leaver = other.start(java("Scripted")), other.start(java("Idle"))
        gc_cpu = 'sum by (name) (gcmeter_cpu_seconds_total{gc="true"})'
        wait_until(lambda: ask(gc_cpu).keys() == {"Churn", "Scripted", "Idle"})

        leaver.stdin.close()
        worker.do("churn 500mb 1 32")
        kernel.freeze(worker.outer)
        profile = parse_profile(other.output_of([GCMETER, "stat", worker.inner, "--json", "-"]))
        wait_until(lambda: ask(gc_cpu)["Scripted"] == pytest.approx(profile["cpu"]["gc_ns"] / 1e9, abs=1e-8))
        wait_until(lambda: "Idle" not in ask(gc_cpu))
        for alert in ("GcCpuShareHigh", "GcStoppedTimeHigh", "GcHeapPressure"):
            wait_until(lambda: ask(f'ALERTS{{alertname="{alert}",alertstate="firing"}}').keys() == {"Churn"})
        assert ask("min(min_over_time(up[1h]))") == {None: 1}

        queries = re.findall(
            r"^    (sum|topk|count|max)(.*(?:\n     .*)*)", (ROOT / "docs/reference/fleet.md").read_text(), re.M
        )
        assert queries and all(ask("".join(query)) for query in queries)

        wait_until(lambda: ask('ALERTS{alertname="GcFinding",alertstate="firing",code="full_collections"}'))
        dashboard = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())
        for target in [target for panel in dashboard["panels"] for target in panel["targets"]]:
            query = re.sub(r"\$(name|instance)", ".*", target["expr"]).replace("$__rate_interval", "10s")
            # Those of a cgroup have a value only where the host has given it a limit.
            assert ask(query) or "throttled" in query or "cgroup_memory" in query, query


def test_a_port_alone_is_for_both_families_of_address(island):
    """In a network of its own, so that nothing else can reach it."""
    script = f"""
import socket, subprocess, fcntl, struct
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sh22x", b"lo", 1))  # Brings the interface up.
server = subprocess.Popen([{GCMETER!r}, "serve", "--listen", ":9746"], stderr=subprocess.PIPE)
server.stderr.readline()
try:
    for host in ["127.0.0.1"] + ["::1"] * ("lo" in open("/proc/net/if_inet6").read()):
        socket.create_connection((host, 9746)).close()
finally:
    server.kill()
"""
    if not os.path.exists("/proc/net/if_inet6"):
        script = script.replace("/proc/net/if_inet6", "/dev/null")
    island.output_of(["unshare", "--net", sys.executable, "-c", script])
