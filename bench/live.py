#!/usr/bin/python3
"""Measures the accuracy and the cost of `gcmeter run` and `gcmeter stat`, and fails if a target is missed."""

import argparse
import ctypes
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GCMETER = str(ROOT / "build/release/bin/gcmeter")
THREAD_CLOCKS = str(ROOT / "build/release/bench/libthread-clocks.so")
COLLECTORS = ["Serial", "Parallel", "G1", "Z", "Shenandoah"]
GC_THREAD = re.compile("VM Thread|(Par)?GC Thread|G1 |[XZ][A-Z]|RuntimeWorker|Shenandoah|Safepoint Clean")


class Bench:
    def __init__(self, jdk: Path, folder: Path, repeats: int) -> None:
        self.jdk, self.folder, self.repeats = jdk, folder, repeats
        self.missed = False
        subprocess.run([jdk / "bin/javac", "-d", folder, *ROOT.glob("workloads/*.java")], check=True)

    def java(self, collector: str, *arguments: str) -> list[str]:
        return [str(self.jdk / "bin/java"), "-Xmx256m", f"-XX:+Use{collector}GC", "-cp", str(self.folder), *arguments]

    def report(self, label: str, values: list[float], unit: str, target: float) -> None:
        worst = max(values, key=abs)
        self.missed |= abs(worst) > target
        verdict = "MISSED" if abs(worst) > target else "met"
        median = statistics.median(values)
        print(
            f"{label:<44} median {median:6.2f}  worst {worst:6.2f} {unit:<3} target {target:g}: {verdict}", flush=True
        )

    def gc_cpu_error(self, collector: str, killed: bool) -> float:
        clocks, profile = self.folder / "clocks", self.folder / "profile.json"
        clocks.unlink(missing_ok=True)
        variables = [f"LD_PRELOAD={THREAD_CLOCKS}", f"THREAD_CLOCKS={clocks}", *["KILL_AFTER_MS=2000"] * killed]
        job = ["env", *variables, *self.java(collector, "Churn", "9s" if killed else "2s")]
        status = subprocess.run([GCMETER, "run", "--json", str(profile), "--", *job], capture_output=True).returncode
        if status != (137 if killed else 0):
            sys.exit(f"status {status} from {job}")
        rows = (line.split(" ", 1) for line in clocks.read_text().splitlines())
        truth = sum(int(ns) for ns, name in rows if GC_THREAD.match(name))
        return 100 * (int(json.loads(profile.read_text())["cpu"]["gc_ns"]) / truth - 1)

    def accuracy(self) -> None:
        for killed in (False, True):
            for collector in COLLECTORS:
                errors = [self.gc_cpu_error(collector, killed) for _ in range(self.repeats)]
                self.report(f"run: error in GC CPU, {collector}{', killed' * killed}", errors, "%", 2)

    def sampling(self) -> None:
        for seconds, repeats, target in [(2, self.repeats, 2.0), (60, 1, 0.3)]:
            for collector, polls in itertools.product(("G1", "Z"), (False, True)):
                job = self.java(collector, "Churn", f"{seconds}s")
                command = [GCMETER, "run", *["--no-log"] * polls, "--", *job]
                shares = [100 * cpu / wall for cpu, wall in (cost(command) for _ in range(repeats))]
                label = f"run: share of a core, {collector}, {seconds} s{', polling' * polls}"
                self.report(label, shares, "%", target + polls)

    def stat(self) -> None:
        with subprocess.Popen(self.java("G1", "Idle", "30"), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as jvm:
            assert jvm.stdout and jvm.stdout.readline()
            ours, theirs = [GCMETER, "stat", str(jvm.pid)], [str(self.jdk / "bin/jstat"), "-gc", str(jvm.pid)]
            shares = [100 * cost(ours)[0] / cost(theirs)[0] for _ in range(4 * self.repeats)]
            self.report("stat: CPU against jstat -gc", shares, "%", 2)
            # A child's peak includes that of the process that forked it, so a small one does.
            peak = subprocess.run(["/usr/bin/time", "-f", "%M", *ours], capture_output=True, check=True).stderr
            self.report("stat: peak RSS", [int(peak) / 1000], "MB", 10)


def cost(command: list[str]) -> tuple[float, float]:
    """The CPU seconds of the command's own process, without its children, and the wall seconds."""
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock))
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        figures = time.clock_gettime(clock.value), time.monotonic() - began
    if process.returncode != 0:
        sys.exit(f"status {process.returncode} from {command}")
    return figures


def main() -> int:
    parts = ["accuracy", "sampling", "stat"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--jdk", type=Path, default=Path("/usr"), help="the home of a JDK from 17 on")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.jdk, Path(folder), options.repeats)
        for part in [options.only] if options.only else parts:
            getattr(bench, part)()
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
