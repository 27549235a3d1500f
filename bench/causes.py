#!/usr/bin/python3
"""Plants faults in real JVMs, and counts how often the longest stop gets the right cause. It needs an idle machine."""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from host import Host

ROOT = Path(__file__).resolve().parents[1]
GCMETER = str(ROOT / "build/release/bin/gcmeter")
CHURN = "-Xms256m -Xmx256m -XX:+AlwaysPreTouch Churn 2s 2 48"


@dataclass(frozen=True)
class Fault:
    cause: str
    java: str
    busy_processes: int = 0
    cpu_limit: float = 0


FAULTS = {
    "slow safepoint": Fault("time_to_safepoint", "-XX:+UseSerialGC -Xmx64m SlowSafepoint"),
    "long list": Fault("worker_imbalance", "-XX:+UseG1GC -Xms512m -Xmx512m -XX:+AlwaysPreTouch LongList"),
    "busy CPU": Fault("cpu_starved", f"-XX:+UseG1GC {CHURN}", busy_processes=3),
    "CPU limit": Fault("cpu_throttled", f"-XX:+UseG1GC {CHURN}", cpu_limit=0.3),
    "healthy": Fault("gc_work", "-XX:+UseG1GC -Xms512m -Xmx512m -XX:+AlwaysPreTouch Churn 2s 1 32"),
}


@contextlib.contextmanager
def busy_cpu(processes: int) -> Iterator[list[str]]:
    """The start of a command that shares one CPU with that many busy processes."""
    pinned = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))] if processes else []
    with contextlib.ExitStack() as stack:
        for _ in range(processes):
            child = stack.enter_context(subprocess.Popen([*pinned, "sh", "-c", "while :; do :; done"]))
            stack.callback(child.kill)
        yield pinned


@contextlib.contextmanager
def cpu_limit(cpus: float) -> Iterator[list[str]]:
    """The start of a command that runs in a new cgroup. It raises OSError where none may be made."""
    if not cpus:
        yield []
        return
    version_1 = Path("/sys/fs/cgroup/cpu/cpu.cfs_quota_us").exists()
    group = Path(tempfile.mkdtemp(prefix="gcmeter-", dir="/sys/fs/cgroup/cpu" if version_1 else "/sys/fs/cgroup"))
    try:
        (group / ("cpu.cfs_quota_us" if version_1 else "cpu.max")).write_text(str(round(cpus * 100_000)))
        yield ["sh", "-c", 'echo $$ >"$0" && exec "$@"', str(group / "cgroup.procs")]
    finally:
        group.rmdir()


def measure(fault: Fault, java: list[str], folder: Path, gcmeter: str = GCMETER) -> dict[str, Any]:
    """The profile of the run itself, and that of the JVM's own log alone."""
    log, live = folder / "gc.log", folder / "live.json"
    logging = f"-Xlog:gc*,gc+phases=debug,safepoint:file={log}::filecount=0"
    with busy_cpu(fault.busy_processes) as pinned, cpu_limit(fault.cpu_limit) as limited:
        command = [*pinned, *limited, gcmeter, "run", "--json", str(live), "--", *java, logging, *fault.java.split()]
        subprocess.run(command, check=True, capture_output=True)
    logged = subprocess.check_output([gcmeter, "report", log, "--json", "-"])
    return {"run": json.loads(live.read_text()), "log": json.loads(logged)}


def expected_cause(fault: Fault, source: str) -> str:
    # A log cannot tell throttling from starvation, and says so.
    return "cpu_starved" if source == "log" and fault.cpu_limit else fault.cause


def outcome(fault: Fault, source: str, profile: dict[str, Any]) -> str:
    expected = expected_cause(fault, source)
    cause = profile["worst_stops"][0]["cause"]
    if expected == "gc_work" and profile["findings"]:
        return "wrong"
    return "right" if cause == expected else "unknown" if cause == "unknown" else "wrong"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jdk", type=Path, default=Path("/usr"), help="the home of a JDK from 11 on")
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--only", choices=FAULTS)
    options = parser.parse_args()
    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([options.jdk / "bin/javac", "-d", folder, *ROOT.glob("workloads/*.java")], check=True)
        for name in [options.only] if options.only else FAULTS:
            counts: dict[str, Counter[str]] = {"run": Counter(), "log": Counter()}
            host = Host()
            for _ in range(options.repeats):
                profiles = measure(FAULTS[name], [str(options.jdk / "bin/java"), "-cp", folder], Path(folder))
                for source, profile in profiles.items():
                    counts[source][verdict := outcome(FAULTS[name], source, profile)] += 1
                    if verdict != "right":
                        stop = profile["worst_stops"][0]
                        print(f"  {source}: {stop['cause']}:", *stop["evidence"], file=sys.stderr)
            for source, seen in counts.items():
                print(f"{name:<16} {source}: {seen['right']} right, {seen['unknown']} unknown, {seen['wrong']} wrong")
                wrong += seen["wrong"]
            print(f"{name:<16} a hypervisor stole {host.stolen_share():.0%} of the CPU time")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
