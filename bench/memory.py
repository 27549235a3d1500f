#!/usr/bin/python3
"""Holds `memory` against the JVM's own tracking on every JDK and collector, and measures what it costs and finds."""

import argparse
import base64
import contextlib
import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from real_programs import ROOT, Launch, started_tomcat, wait_for
from situations import memory_limit

sys.path.append(str(ROOT / "tests/e2e"))
jdks: Any = __import__("jdks")
tracking: Any = __import__("tracking")
GCMETER = str(ROOT / "build/release/bin/gcmeter")
MIB = 1 << 20
# Tomcat opens a WebSocket only at a path that has a servlet.
DEFAULT_SERVLET = """<web-app><servlet><servlet-name>default</servlet-name>
<servlet-class>org.apache.catalina.servlets.DefaultServlet</servlet-class></servlet>
<servlet-mapping><servlet-name>default</servlet-name><url-pattern>/</url-pattern></servlet-mapping></web-app>"""
WAITER = """
import mmap, sys, time, select
held = mmap.mmap(-1, 8 << 30, mmap.MAP_PRIVATE | mmap.MAP_POPULATE)
def queued(): return int(open("/proc/thread-self/schedstat").read().split()[1])
print("ready", flush=True)
longest = 0
while not select.select([0], [], [], 0)[0]:
    before, began = queued(), time.monotonic_ns()
    mmap.mmap(-1, 4096, mmap.MAP_PRIVATE).close()
    longest = max(longest, time.monotonic_ns() - began - (queued() - before))
print(longest / 1e6)
"""


@contextlib.contextmanager
def ready(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout and "ready\n" in child.stdout
        yield child
        child.kill()


def java(classes: str, release: int, collector: str, *rest: str) -> list[str]:
    return [jdks.find(release).tool("java"), *jdks.COLLECTORS[collector][2], "-cp", classes, *rest]


def ask(*arguments: str | Path) -> Any:
    return json.loads(subprocess.check_output([GCMETER, *arguments, "--json", "-"]))


def memory_of(pid: int) -> Any:
    return ask("memory", str(pid))["memory"]


def against_tracking(classes: str) -> None:
    holds = "heap=100 direct=50 threads=100 deflaters=100 freed=100 loaders=3000".split()
    largest: dict[str, float] = {}
    exact = 0
    for release, collector in jdks.MATRIX:
        with ready(*java(classes, release, collector, "-Xmx1g", tracking.OPTION, "Resident", *holds)) as jvm:
            direct = memory_of(jvm.pid)["direct_buffer_bytes"]
            pairs = tracking.differences(jdks.find(release), jvm.pid, memory_of)
            exact += direct == int(jvm.communicate("bean\n")[0].split()[0])
        off = {name: (ours - theirs) / MIB for name, (ours, theirs) in pairs.items()}
        largest = {name: max(largest.get(name, 0), abs(size)) for name, size in off.items()}
        print(release, collector, direct, *(f"{name} {size:+.2f}" for name, size in off.items()), flush=True)
    print("Largest differences in MiB:", *(f"{name} {size:.2f}" for name, size in largest.items()))
    print(f"Direct buffers equal the bean in {exact} of {len(jdks.MATRIX)}")


def under_collection(classes: str) -> None:
    for release, collector in [(8, "parallel"), (17, "g1"), (17, "zgc"), (21, "shenandoah"), (25, "zgen")]:
        counts = {"right": 0, "unknown": 0, "wrong": 0}
        with ready(*java(classes, release, collector, "-Xmx256m", "Resident", "direct=1", "churn")) as jvm:
            assert jvm.stdin and jvm.stdout
            print("bean", file=jvm.stdin, flush=True)
            size = int(jvm.stdout.readline().split()[0])
            for _ in range(60):
                assert jvm.stdout.readline() == "ready\n"
                read = ask("stat", str(jvm.pid))["memory"]["direct_buffer_bytes"]
                counts["unknown" if read is None else "right" if read == size else "wrong"] += 1
                print("direct=1", file=jvm.stdin, flush=True)
                size += MIB
        print(release, collector, counts, flush=True)


def kills(classes: str) -> None:
    faults = {
        "direct=4": "direct_buffers",
        "deflaters=15": "malloc",
        "threads=10": "stacks",
        "loaders=600": "metaspace",
    }
    named = 0
    for release, collector in [(8, "parallel"), (11, "g1"), (17, "shenandoah"), (21, "serial"), (25, "zgen")]:
        for grows, use in faults.items():
            command = java(classes, release, collector, "-Xmx96m", "-XX:MaxDirectMemorySize=1g", "Resident")
            with tempfile.TemporaryDirectory() as folder, memory_limit(300) as inside:
                with ready(*inside, *command, f"grow:{grows}") as jvm:
                    subprocess.run([GCMETER, "record", folder, str(jvm.pid)], stderr=subprocess.DEVNULL, timeout=120)
                first: Any = next(iter(ask("report", folder)["findings"]), {})
            part = "metaspace" if first.get("code") == "class_leak" else first.get("facts", {}).get("use")
            named += part == use
            print(release, collector, grows, first.get("title"), flush=True)
    print(f"The part that grew was named in {named} of 20 kills")


def cost(classes: str) -> None:
    big = "-Xms8g -Xmx8g -XX:+AlwaysPreTouch -XX:-UseTransparentHugePages Resident deflaters=400 loaders=5000".split()
    with ready(*java(classes, 17, "g1", *big)) as jvm:
        with subprocess.Popen([GCMETER, "memory", str(jvm.pid)], stdout=subprocess.DEVNULL) as reader:
            usage: resource.struct_rusage = os.wait4(reader.pid, 0)[2]
    print(f"A split of 8 GiB: {usage.ru_utime + usage.ru_stime:.2f} s of CPU, {usage.ru_maxrss / 1024:.0f} MiB")
    for reads in (0, 5):
        with ready(sys.executable, "-c", WAITER) as waiter:
            time.sleep(0 if reads else 1)
            for _ in range(reads):
                memory_of(waiter.pid)
            print(f"The longest mmap and munmap beside {reads} splits: {float(waiter.communicate()[0]):.2f} ms")


def request(port: int, path: str, *headers: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port))
    connection.sendall("\r\n".join([f"GET {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode())
    assert connection.recv(65536).split()[1] in (b"101", b"200")
    return connection


def compressed_websocket(port: int) -> socket.socket:
    key = base64.b64encode(os.urandom(16)).decode()
    upgrade = ["Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13", f"Sec-WebSocket-Key: {key}"]
    path = "/examples/websocket/echoProgrammatic"
    connection = request(port, path, *upgrade, "Sec-WebSocket-Extensions: permessage-deflate")
    packer = zlib.compressobj(wbits=-15)
    message = (packer.compress(b"hello " * 1000) + packer.flush(zlib.Z_SYNC_FLUSH))[:-4]
    # A last, compressed text frame, with a mask of zeros.
    connection.sendall(bytes([0xC1, 0x80 | len(message), 0, 0, 0, 0]) + message)
    connection.recv(65536)
    return connection


def in_tomcat(folder: str) -> None:
    buffers = 'socket.directBuffer="true" socket.appReadBufSize="524288" socket.appWriteBufSize="524288"'
    page = "/examples/servlets/servlet/HelloWorldExample"
    faults: dict[str, tuple[str, int, Any]] = {
        "direct buffers": (buffers, 400, lambda port: request(port, page)),
        "zlib": ("", 1000, compressed_websocket),
        "threads": ('minSpareThreads="3000" maxThreads="3000"', 1, lambda port: request(port, page)),
    }
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for name, (connector, count, connect) in faults.items():
        base = Path(tempfile.mkdtemp(dir=folder))
        (base / "conf").mkdir()
        (base / "conf/web.xml").write_text(DEFAULT_SERVLET)
        options = ["-Xmx160m", "-XX:MaxDirectMemorySize=1g"]
        launch = Launch(jdks.find(17).home, options, "", 0, base, base, GCMETER)
        with started_tomcat(launch, f'keepAliveTimeout="-1" {connector}') as (
            jvm,
            port,
        ), contextlib.ExitStack() as held:
            wait_for(port, jvm)
            for _ in range(count):
                held.enter_context(connect(port))
            print(f"Tomcat with {name}: {memory_of(jvm.pid)['text']}", flush=True)


def main() -> None:
    parts = {each.__name__: each for each in (against_tracking, under_collection, kills, cost, in_tomcat)}
    parser = argparse.ArgumentParser(description=__doc__ + " GCMETER_TEST_JDKS names the JDKs.")
    parser.add_argument("parts", nargs="*", default=list(parts), help=f"any of {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as classes:
        jdks.compile_java([ROOT / "workloads/Resident.java"], classes)
        for name in parser.parse_args().parts:
            parts[name](classes)


if __name__ == "__main__":
    main()
