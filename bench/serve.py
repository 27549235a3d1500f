#!/usr/bin/python3
"""Measures the cost of `gcmeter serve` in a private pid namespace, and fails if a target is missed."""

import argparse
import contextlib
import ctypes
import http.client
import os
import re
import resource
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GCMETER = str(ROOT / "build/release/bin/gcmeter")
HOST = str(ROOT / "build/release/tests/host")
EXPORTER = str(ROOT / "build/prometheus/usr/bin/prometheus-process-exporter")


@contextlib.contextmanager
def started(command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        try:
            yield child
        finally:
            child.kill()


def tell(child: subprocess.Popen[bytes], line: bytes = b"") -> None:
    """Sends a command, if there is one, and waits for "ready"."""
    assert child.stdin and child.stdout
    os.write(child.stdin.fileno(), line)
    assert child.stdout.readline() == b"ready\n"


class Server:
    def __init__(self, stack: contextlib.ExitStack, command: list[str]) -> None:
        """The command ends with the option that takes the address."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.pid = stack.enter_context(started(["prlimit", "--nofile=1024", *command, f"127.0.0.1:{self.port}"])).pid
        time.sleep(2)
        self.connection = http.client.HTTPConnection("127.0.0.1", self.port)

    def scrape(self) -> str:
        if self.connection.sock:
            self.connection.close()
        self.connection.request("GET", "/metrics")
        return self.connection.getresponse().read().decode()

    def cpu(self) -> float:
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def megabytes(self, field: str) -> float:
        return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) * 1024 / 1e6

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.pid}/fd"))


def milliseconds_a_scrape(servers: list[Server], between: Callable[[], object], scrapes: int = 32) -> list[float]:
    """All the CPU time of each, from after a few scrapes that warm it up."""
    for number in range(-4, scrapes):
        if number == 0:
            before = [server.cpu() for server in servers]
        for server in servers:
            server.scrape()
            between()
    return [1000 * (server.cpu() - cpu) / scrapes for server, cpu in zip(servers, before)]


def report(label: str, value: float, target: float) -> bool:
    print(f"{label:<58} {value:7.3f}  target {target:g}: {'met' if value <= target else 'MISSED'}", flush=True)
    return value <= target


def start_idle_jvms(stack: contextlib.ExitStack) -> str:
    """Returns the folder of their classes."""
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    subprocess.run(["javac", "-d", folder, ROOT / "workloads/Idle.java"], check=True)
    for _ in range(50):
        tell(stack.enter_context(started(["java", "-XX:+UseG1GC", "-Xmx64m", "-cp", folder, "Idle", "30"])))
    return folder


def against_process_exporter(stack: contextlib.ExitStack) -> bool:
    config = Path(start_idle_jvms(stack), "config.yml")
    config.write_text('process_names: [{name: "{{.Comm}}:{{.PID}}", comm: [java]}]')
    ours = Server(stack, [GCMETER, "serve", "--listen"])
    theirs = Server(stack, [EXPORTER, "-threads", "-config.path", str(config), "-web.listen-address"])
    costs = milliseconds_a_scrape([ours, theirs], lambda: time.sleep(0.5))
    assert 'gcmeter_processes{counters="read"} 50' in ours.scrape()
    for name, server, cost in zip(["gcmeter", "process-exporter"], [ours, theirs], costs):
        series = len(re.findall(r"^\w", server.scrape(), re.MULTILINE))
        print(f"{name}: {cost:.1f} ms a scrape, {series} series, {server.megabytes('VmHWM'):.1f} MB")
    cheap = report("50 JVMs: CPU against process-exporter", costs[0] / costs[1], 0.1)
    return report("50 JVMs: peak RSS in MB", ours.megabytes("VmHWM"), 20) and cheap


def against_a_baseline(stack: contextlib.ExitStack, baseline: str) -> bool:
    start_idle_jvms(stack)
    servers = [Server(stack, [each, "serve", "--listen"]) for each in (GCMETER, baseline)]
    turns = [[milliseconds_a_scrape([server], lambda: None, 64)[0] for server in servers] for _ in range(5)]
    ours, theirs = (min(turn[side] for turn in turns) for side in (0, 1))
    return report(f"50 JVMs: one scrape ({ours:.1f} ms) against the baseline", ours / theirs, 1.5)


def scaling(stack: contextlib.ExitStack) -> bool:
    server = Server(stack, [GCMETER, "serve", "--listen"])
    hosts: list[subprocess.Popen[bytes]] = []

    def work() -> None:
        for host in hosts:
            tell(host, b"cycles 1\n")
        time.sleep(0.2)

    each = {}
    for count in (50, 125, 250, 500):
        while len(hosts) < count:
            hosts.append(stack.enter_context(started([HOST])))
            tell(hosts[-1])
        each[count] = milliseconds_a_scrape([server], work)[0] / count
        assert f'gcmeter_processes{{counters="read"}} {count}' in server.scrape()
        figures = f"{server.descriptors()} descriptors, {server.megabytes('VmHWM'):.1f} MB"
        print(f"{count} hosts: {1000 * each[count]:.0f} us for each, {figures}")
    return report("CPU for each of 500 hosts, against each of 50", each[500] / each[50], 1.5)


def churn(stack: contextlib.ExitStack) -> bool:
    server = Server(stack, [GCMETER, "serve", "--listen"])
    slots = [stack.enter_context(contextlib.ExitStack()) for _ in range(20)]
    seen = []
    for number in range(1, 10_001):
        slots[number % 20].close()
        tell(slots[number % 20].enter_context(started([HOST])))
        server.scrape()
        if number in (1000, 10_000):
            seen.append((server.descriptors(), server.megabytes("VmRSS")))
    print(f"Descriptors and MB after 1,000 and 10,000 scrapes: {seen}")
    flat = report("Growth in descriptors", seen[1][0] - seen[0][0], 1)
    return report("Growth in RSS, in MB", seen[1][1] - seen[0][1], 0.2) and flat


def main() -> int:
    parts = {part.__name__: part for part in (against_process_exporter, scaling, churn)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--baseline", help="measure only a scrape, against this earlier build of gcmeter")
    options = parser.parse_args()
    if os.getpid() != 1:
        subprocess.run([ROOT / "scripts/unpack-prometheus"], check=True)
        private = "d=/tmp/hsperfdata_$(id -un); mkdir -p $d && mount -t tmpfs -o mode=755 none $d"
        unshare = ["unshare", "--pid", "--kill-child", "--mount-proc", *["--map-root-user"] * (os.geteuid() != 0)]
        return subprocess.run(
            [*unshare, "sh", "-c", private + ' && exec "$@"', "-", sys.executable, *sys.argv]
        ).returncode
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    if options.baseline:
        with contextlib.ExitStack() as stack:
            return int(not against_a_baseline(stack, options.baseline))
    met = True
    for name in [options.only] if options.only else parts:
        with contextlib.ExitStack() as stack:
            met &= parts[name](stack)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
