#!/usr/bin/python3
"""Measures `gcmeter report`, and what the log of `run` costs a JVM. Fails if a target is missed."""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GCMETER = str(ROOT / "build/release/bin/gcmeter")


def cost(*command: str | Path, repeats: int = 3) -> tuple[float, float]:
    """The least CPU seconds of several runs, and the peak RSS in MB."""
    figures = []
    for _ in range(repeats):
        timed = subprocess.run(
            ["/usr/bin/time", "-f", "%U %S %M", *command], capture_output=True, text=True, check=True
        )
        user, system, kilobytes = map(float, timed.stderr.split()[-3:])
        figures.append((user + system, kilobytes / 1000))
    return min(figures)


def continuations(log: str) -> Iterator[str]:
    """A real log, and then its collections again and again with later times and ids."""
    start = log.rfind("\n", 0, log.index("GC(0)")) + 1
    body = log[start : log.rfind("\n", 0, log.index("exit")) + 1]
    ids = max(map(int, re.findall(r"GC\((\d+)\)", body))) + 1
    seconds = int(re.findall(r"\[(\d+)\.\d+s\]", body)[-1]) + 1
    # Text, then whole seconds or an id, and so on.
    pieces = re.split(r"(?<=^\[)(\d+)|(?<=GC\()(\d+)", body, flags=re.MULTILINE)
    yield log[:start]
    for turn in range(sys.maxsize):
        moved = list(pieces)
        moved[1::3] = [str(int(old) + turn * seconds) if old else "" for old in pieces[1::3]]
        moved[2::3] = [str(int(old) + turn * ids) if old else "" for old in pieces[2::3]]
        yield "".join(moved)


def write_log(path: Path, seed: str, megabytes: int) -> Path:
    with open(path, "w") as file:
        for text in continuations(seed):
            file.write(text)
            if file.tell() >= megabytes * 10**6:
                return path
    raise AssertionError


class Bench:
    def __init__(self, jdk: Path, folder: Path, baseline: Path | None) -> None:
        self.jdk, self.folder, self.baseline = jdk, folder, baseline
        self.missed = False
        subprocess.run([jdk / "bin/javac", "-d", folder, ROOT / "workloads/Churn.java"], check=True)

    def churn(self, *options: str, amount: str) -> list[str]:
        return [
            str(self.jdk / "bin/java"),
            "-Xmx128m",
            "-XX:+UseG1GC",
            *options,
            "-cp",
            str(self.folder),
            "Churn",
            amount,
            "2",
            "32",
        ]

    def check(self, label: str, value: float, target: float) -> None:
        self.missed |= value > target
        print(f"{label:<52} {value:8.3f}  target {target:g}: {'MISSED' if value > target else 'met'}", flush=True)

    def seed(self) -> str:
        subprocess.run(
            self.churn(f"-Xlog:gc*=info,safepoint:file={self.folder}/seed.log", amount="3s"),
            check=True,
            capture_output=True,
        )
        return (self.folder / "seed.log").read_text()

    def export(self) -> None:
        lines = write_log(self.folder / "gc.log", self.seed(), 370).read_text().splitlines()
        path = self.folder / "export.jsonl"
        for order, step in [("oldest first", 1), ("newest first", -1)]:
            with open(path, "w") as file:
                for number, line in list(enumerate(lines))[::step]:
                    stream = {"logStreamName": "shop/app/5f1c0e7a9b3d4c2e8a6f", "eventId": f"{number:048}"}
                    print(json.dumps({"timestamp": 1769860800000 + number, "message": line, **stream}), file=file)
            cpu, memory = cost(GCMETER, "report", path, repeats=1)
            jq = cost("sh", "-c", f"jq -r .message {path} >/dev/null", repeats=1)[0]
            label = f"{path.stat().st_size / 1e9:.1f} GB export, {order}"
            self.check(f"{label}: CPU ({cpu:.1f} s) against jq", cpu / jq, 0.5)
            self.check(f"{label}: peak RSS in MB", memory, 128)

    def log(self) -> None:
        seed = self.seed()
        path = write_log(self.folder / "gc.log", seed, 200)
        cpu, memory = cost(GCMETER, "report", path)
        self.check(f"200 MB log: CPU ({cpu:.2f} s) against md5sum", cpu / cost("md5sum", path)[0], 2)
        self.check("200 MB log: peak RSS in MB", memory, 64)
        if self.baseline:
            pairs = [
                [cost(each, "report", path, repeats=1)[0] for each in (str(GCMETER), str(self.baseline))]
                for _ in range(9)
            ]
            self.check("200 MB log: CPU against the baseline", min(a for a, _ in pairs) / min(b for _, b in pairs), 1.1)
        large_cpu, large_memory = cost(GCMETER, "report", write_log(path, seed, 2000))
        self.check("2 GB log: CPU for each byte, against 200 MB", large_cpu / cpu / 10, 1.25)
        self.check("2 GB log: peak RSS, against 200 MB", large_memory / memory, 1.1)

    def recording(self) -> None:
        path = self.folder / "gc.jfr"
        subprocess.run(
            self.churn("-Xmn2m", f"-XX:StartFlightRecording=filename={path},maxsize=0", amount="40s"),
            check=True,
            capture_output=True,
        )
        cpu, memory = cost(GCMETER, "report", path)
        label = f"{path.stat().st_size / 1e6:.0f} MB recording: CPU ({cpu:.2f} s, {memory:.0f} MB) against jfr view gc"
        self.check(label, cpu / cost(self.jdk / "bin/jfr", "view", "gc", path)[0], 0.08)

    def allocation(self) -> None:
        path = self.folder / "gc.jfr"
        recording = f"-XX:StartFlightRecording=filename={path},settings=profile"
        subprocess.run(self.churn(recording, amount="10s"), check=True, capture_output=True)
        theirs = cost(self.jdk / "bin/jfr", "view", "allocation-by-site", path)[0]
        self.check("Allocation sites: CPU against jfr view", cost(GCMETER, "report", path)[0] / theirs, 0.1)

    def openj9(self) -> None:
        sys.path.append(str(ROOT / "tests/e2e"))
        jvm = __import__("openj9_logs").Jvm()
        path = self.folder / "gc.xml"
        with open(path, "w") as file:
            file.write(jvm.heading())
            while file.tell() < 10**9:
                file.write("".join(jvm.scavenge() for _ in range(50)) + jvm.concurrent_cycle())
            file.write("</verbosegc>")
        cpu, memory = cost(GCMETER, "report", path, repeats=1)
        self.check(f"1 GB of OpenJ9: CPU ({cpu:.1f} s) against xmlwf", cpu / cost("xmlwf", "-r", path, repeats=1)[0], 2)
        self.check("1 GB of OpenJ9: peak RSS in MB", memory, 128)

    def logging(self) -> None:
        profiles: dict[bool, list[tuple[float, float, int]]] = {False: [], True: []}
        for turn in range(20):
            command = [GCMETER, "run", "--json", f"{self.folder}/p.json", *["--no-log"] * (turn % 2), "--"]
            subprocess.run(
                [*command, *self.churn("-Xms128m", "-Xmn16m", amount="3000mb")], check=True, capture_output=True
            )
            profile = json.loads((self.folder / "p.json").read_text())
            profiles[turn % 2 == 0].append(
                (profile["cpu"]["process_ns"], vm_ns(profile["cpu"]["groups"]), profile["pauses"]["count"])
            )
        process, vm_thread, pauses = (
            [statistics.median(run[i] for run in profiles[logged]) for logged in (False, True)] for i in range(3)
        )
        extra = vm_thread[1] - vm_thread[0]
        each, share = extra / pauses[1] / 1e3, 100 * extra / process[0]
        print(f"run's log: {each:.0f} us of the VM thread in each of {pauses[1]:.0f} pauses, {share:.1f}% of all CPU")


def vm_ns(groups: list[dict[str, float]]) -> float:
    return next(group["cpu_ns"] for group in groups if str(group["name"]) == "vm")


def main() -> int:
    parts = ["log", "export", "recording", "allocation", "openj9", "logging"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--jdk", type=Path, required=True, help="the home of a JDK from 21 on")
    parser.add_argument("--baseline", type=Path, help="an earlier build of gcmeter to compare with")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.jdk, Path(folder), options.baseline)
        for part in [options.only] if options.only else parts:
            getattr(bench, part)()
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
