#!/usr/bin/python3
"""Measures the accuracy of polling and the cost of the recorder, and fails if a target is missed."""

import argparse
import contextlib
import ctypes
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
GCMETER = str(ROOT / "build/release/bin/gcmeter")
sys.path.append(str(ROOT / "tests/e2e"))
jdks: Any = __import__("jdks")
polling: Any = __import__("polling")
MISSED: list[str] = []


def judge(label: str, value: float, target: float, at_least: bool = False) -> None:
    is_met = value >= target if at_least else value <= target
    print(f"{label:<58} {value:8.3f}  target {target:g}: {'met' if is_met else 'MISSED'}", flush=True)
    MISSED.extend([] if is_met else [label])


def java(release: int, collector: str, folder: Path, *arguments: str) -> list[str]:
    (folder / "gc.log").unlink(missing_ok=True)
    return [jdks.find(release).tool("java"), *jdks.COLLECTORS[collector][2], "-Xmx128m", "-cp", str(folder), *arguments]


def pauses(folder: Path, seconds: str) -> None:
    errors: list[float] = []
    logged = 0
    for release, collector in jdks.MATRIX:
        if collector not in ("serial", "parallel", "cms", "g1") or (release, collector) == (8, "g1"):
            continue
        command = java(release, collector, folder, "-Xmn24m", "Steady", seconds, "400")
        (_, found), (_, true) = polling.measure(GCMETER, command, release, folder)
        logged += len(true)
        for pause in true:
            near = [each for each in found if abs(float(each["uptime_s"]) - float(pause["uptime_s"])) < 0.025]
            errors += sorted(abs(float(each["duration_ms"]) - float(pause["duration_ms"])) for each in near)[:1]
    judge(f"% of {logged} pauses found", 100 * len(errors) / logged, 99, at_least=True)
    judge("Median error, ms", statistics.median(errors), 0.2)


def long_stops(folder: Path, seconds: str) -> None:
    """Their pauses are long only where memory runs short."""
    found = logged = 0
    for release, collector in jdks.MATRIX:
        if collector in ("zgc", "zgen", "shenandoah"):
            command = java(release, collector, folder, "Churn", f"{seconds}s", "3", "24")
            (polled, _), (true, _) = polling.measure(GCMETER, command, release, folder)
            lengths = [stop["stopped_ns"] for stop in polled["worst_stops"]]
            long = [stop["stopped_ns"] for stop in true["worst_stops"][:10] if stop["stopped_ns"] >= 5e6]
            logged += len(long)
            found += sum(any(abs(each - length) < 2e6 for each in lengths) for length in long)
    judge(f"% of {logged} stops of 5 ms or more, on ZGC and Shenandoah", 100 * found / max(logged, 1), 100, True)


def late_threads(folder: Path, seconds: str) -> None:
    named = []
    for release in jdks.RELEASES:
        command = java(release, "serial", folder, "-Xmn12m", "Steady", seconds, "400", "200")
        (polled, _), _ = polling.measure(GCMETER, command, release, folder)
        named += [stop.get("late_thread") for stop in polled["worst_stops"] if stop["reach_ns"] >= 50e6]
    right = named.count(polling.LATE_THREAD)
    judge(f"% of {len(named)} waits with their thread and method", 100 * right / len(named), 95, at_least=True)
    wrong = [late for late in named if late and not late.items() <= polling.LATE_THREAD.items()]
    judge("Wrong names", len(wrong), 0)


def cpu_of(pid: int) -> float:
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value)


def cost(folder: Path, seconds: str) -> None:
    for jvms, busy, target in [(1, 1, 1), (50, 5, 3)]:
        with contextlib.ExitStack() as stack:

            def start(command: list[str]) -> int:
                child = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
                stack.callback(child.kill)
                return child.pid

            rates = ["200"] * busy + ["0"] * (jvms - busy)
            pids = [start(java(17, "g1", folder, "-Xmn12m", "Steady", "600", rate)) for rate in rates]
            time.sleep(1 + jvms / 20)
            pid = start([GCMETER, "record", str(folder / f"of-{jvms}"), *map(str, pids)])
            time.sleep(1)
            before = cpu_of(pid)
            time.sleep(2 * float(seconds))
            judge(f"% of a core for {jvms} JVMs, {busy} busy", 50 * (cpu_of(pid) - before) / float(seconds), target)
            status = Path(f"/proc/{pid}/status").read_text()
            judge("Its peak RSS, MB", int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6, 64)


def week(folder: Path, _: str) -> None:
    subprocess.run([ROOT / "build/release/bin/bench-week", folder / "week"], check=True)
    judge("A week at one pause a second, MB", sum(path.stat().st_size for path in folder.glob("week/*")) / 1e6, 100)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([GCMETER, "explain", folder / "week", "--at", "03:12"], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    judge("CPU for --at in it, s", after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, 1)


def main() -> int:
    parts = {part.__name__: part for part in (pauses, long_stops, late_threads, cost, week)}
    parser = argparse.ArgumentParser(description=__doc__ + " GCMETER_TEST_JDKS names the JDKs.")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--seconds", default="2", help="of each run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        jdks.compile_java(list(ROOT.glob("workloads/*.java")), folder)
        for name in options.only or parts:
            parts[name](Path(folder), options.seconds)
    return int(bool(MISSED))


if __name__ == "__main__":
    sys.exit(main())
