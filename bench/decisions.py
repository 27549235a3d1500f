#!/usr/bin/python3
"""Holds our verdicts, `tune` and `diff` against real programs. Fails if a target is missed. Use an idle machine."""

import argparse
import json
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import real_programs
from applications import busy_processes

ROOT = Path(__file__).resolve().parents[1]
GCMETER = str(ROOT / "build/release/bin/gcmeter")
COLLECTORS = ["Serial", "Parallel", "G1", "Z", "Shenandoah"]
TOMCAT = "/usr/share/java/tomcat10-embed-core.jar:/usr/share/java/jakarta-annotation-api.jar"


class Bench:
    def __init__(self, folder: Path, quick: bool) -> None:
        self.folder, self.quick, self.missed = folder, quick, False
        subprocess.run(["javac", "-nowarn", "-d", folder, *ROOT.glob("workloads/*.java")], check=True)
        for i in range(150):
            methods = "".join(
                f'java.util.List<String> m{j}() {{ return java.util.List.of("" + {j}); }}' for j in range(60)
            )
            (folder / f"C{i}.java").write_text(f"class C{i} {{ {methods} }}")
        script = ["-url", "jdbc:h2:mem:", "-script", str(ROOT / "workloads/orders.sql")]
        self.programs = {
            "H2": ["-cp", "/usr/share/java/h2.jar", "org.h2.tools.RunScript", *script],
            "javac": ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", "out", *(f"C{i}.java" for i in range(150))],
            "Churn, small": ["Churn", "2000mb", "1", "8"],
            "Churn, large": ["Churn", "1500mb", "1", "64"],
            "Tomcat": ["-cp", f".:{TOMCAT}", "Shop"],
        }

    def check(self, label: str, value: float, target: float) -> None:
        self.missed |= value > target
        print(f"{label:<72} {value:7.2f}  target {target:g}: {'MISSED' if value > target else 'met'}", flush=True)

    def result(self, command: str, *arguments: str) -> Any:
        (self.folder / "out.json").unlink(missing_ok=True)
        subprocess.run([GCMETER, command, "--json", "out.json", *arguments], cwd=self.folder, capture_output=True)
        return json.loads((self.folder / "out.json").read_text())

    def wall(self, options: list[str], program: list[str], limit: float) -> float:
        start = time.monotonic()
        try:
            subprocess.run(
                ["java", *options, *program], cwd=self.folder, capture_output=True, timeout=limit, check=True
            )
        except subprocess.SubprocessError:
            return math.inf
        return time.monotonic() - start

    def healthy(self) -> None:
        subprocess.run(["javac", "-cp", TOMCAT, "-d", self.folder, *ROOT.glob("bench/programs/*.java")], check=True)
        flagged = 0
        for name, program in self.programs.items():
            for collector in COLLECTORS:
                profile = self.result("run", "--", "java", f"-XX:+Use{collector}GC", "-Xms2g", "-Xmx2g", *program)
                if codes := [finding["code"] for finding in profile["findings"]] or profile["exit_status"]:
                    print(f"{name} on {collector}: {codes}")
                    flagged += 1
        self.check(f"Healthy runs with a finding, of {len(self.programs) * len(COLLECTORS)}", flagged, 0)

    def against_a_grid(self, name: str, program: list[str]) -> None:
        tuning = self.result("tune", "--minimize", "wall", "--max-heap", "2g", "--", "java", *program)
        usual = statistics.median(each["metrics"]["wall"] for each in tuning["trials"][:4]) / 1e9
        start, least = time.monotonic(), tuning["min_heap_bytes"] >> 20
        heaps = sorted({min(2048, 2 * round(least * factor / 2)) for factor in (1.25, 2, 3, 5, 8, 16, 32)})
        grid = [[f"-XX:+Use{each}GC", f"-Xms{heap}m", f"-Xmx{heap}m"] for each in COLLECTORS for heap in heaps]
        walls = [[self.wall(options, program, 3 * usual)] for options in grid]
        for options, times in zip(grid, walls):
            times += [self.wall(options, program, 3 * usual) for _ in range(0 if times[0] == math.inf else 4)]
        grid_time = time.monotonic() - start
        best = min(zip([statistics.median(times) for times in walls], grid))[1]
        rivals = [tuning["recommendation"]["options"], best]
        fresh = [[self.wall(options, program, 9 * usual) for options in rivals] for _ in range(8)]
        ours, theirs = (statistics.median([pair[side] for pair in fresh]) for side in (0, 1))
        self.check(f"{name}: wall time of the recommendation, against the grid's best", ours / theirs, 1.05)
        self.check(f"{name}: time of tune, against the grid", tuning["spent_ns"] / 1e9 / grid_time, 0.25)
        heap = max(4, 2 * round(0.35 * least))
        # A program whose thread dies of OutOfMemoryError may still exit with 0.
        while (
            self.wall(["-XX:+ExitOnOutOfMemoryError", f"-Xms{heap}m", f"-Xmx{heap}m"], program, 3 * usual) == math.inf
        ):
            heap += 2 * max(1, heap // 60)
        self.check(f"{name}: smallest heap ({least} MiB), off a linear search by", abs(least / heap - 1), 0.1)

    def tune(self) -> None:
        for name, program in list(self.programs.items())[2 if self.quick else 0 : 4]:
            self.against_a_grid(name, program)
        program = self.programs["Churn, large"]
        chosen = self.result("tune", "--goal", "pause_max=40ms", "--minimize", "memory", "--", "java", *program)
        runs = [self.result("run", "--", "java", *chosen["recommendation"]["options"], *program) for _ in range(20)]
        self.check("Runs of 20 that break a goal of 40 ms", sum(run["pauses"]["max_ns"] > 40e6 for run in runs), 1)

    def server(self) -> None:
        """The new runs are started and measured without gcmeter, in turns with the server as given."""
        port, given = real_programs.free_port(), "-XX:+UseG1GC -Xms1g -Xmx1g"
        real_programs.configure_tomcat(self.folder, port, host=real_programs.shop_context(self.folder))
        os.environ["CATALINA_BASE"] = str(self.folder)
        start = [str(real_programs.TOMCAT / "bin/catalina.sh"), "run"]
        load = f"wrk -t1 -c4 -d3s --latency http://127.0.0.1:{port}/shop/?work=200"
        goal_ms = 100
        wanted = ["--load", load, *f"--load-warm-up 5s --goal p99<={goal_ms}ms --minimize memory --budget 10m".split()]
        tuning = self.result("tune", *wanted, "--", f"JAVA_OPTS={given}", "CATALINA_OPTS={options}", *start)
        print(tuning["verdict"], f"That took {len(tuning['trials'])} trials.", *tuning["notes"], flush=True)
        for trial in tuning["trials"]:
            figures = {name: round(trial["metrics"].get(name) or 0) for name in ("throughput", "p99")}
            print(trial["stage"], *trial["options"], trial["failure"] or figures)

        if not tuning["recommendation"]:
            return self.check("Searches of 1 with no recommendation", 1, 0)

        def measured(options: list[str]) -> tuple[float, float]:
            environment = os.environ | {"JAVA_OPTS": given, "CATALINA_OPTS": " ".join(options)}
            with subprocess.Popen(start, env=environment, stderr=subprocess.DEVNULL) as jvm:
                real_programs.wait_for(port, jvm)
                printed = [subprocess.run(load.split(), capture_output=True, text=True).stdout for _ in range(3)][-1]
                jvm.terminate()
            p99, unit = re.findall(r"99% +([\d.]+)(\w+)", printed)[0]
            return (
                float(re.findall(r"Requests/sec: +(\S+)", printed)[0]),
                float(p99) * {"us": 1e-3, "ms": 1, "s": 1e3}[unit],
            )

        pairs = [(measured([]), measured(tuning["recommendation"]["options"])) for _ in range(10)]
        least = 0.95 * statistics.median(before[0] for before, _ in pairs)
        print("Throughput and p99, as given and as chosen:", *pairs, sep="\n")
        print(
            f"Runs as given that lose a twentieth of their own median: {sum(before[0] < least for before, _ in pairs)}"
        )
        self.check(
            "New runs of 10 that lose the goal or the throughput",
            sum(rate < least or p99 > goal_ms for _, (rate, p99) in pairs),
            1,
        )

    def busy(self) -> None:
        """Each run has from none to four busy processes beside it."""
        logs, chance = [], random.Random(1)
        for i in range(15 if self.quick else 40):
            with busy_processes(chance.randrange(5)):
                logs.append(self.log(f"busy-{i}.log"))
        pairs = [(a, b) for a in logs for b in logs if a < b]
        judged = sum(not {"better", "worse"}.isdisjoint(self.verdicts(*pair).values()) for pair in pairs)
        self.check("Share of equal pairs on a busy host that are better or worse", judged / len(pairs), 0.05)

    def log(self, name: str, rate: int = 400, live: int = 40, survivors: int = 2000) -> str:
        options = [
            "-XX:+UseG1GC",
            "-Xms256m",
            "-Xmx256m",
            "-Xmn24m",
            "-XX:InitiatingHeapOccupancyPercent=10",  # Only marking shows the live set.
            "-XX:-G1UseAdaptiveIHOP",
            "-XX:+AlwaysPreTouch",
            f"-Xlog:gc*:file={name}::filecount=0",
        ]
        subprocess.run(
            ["java", *options, "Paced", "3", str(rate), str(live), str(survivors)], cwd=self.folder, check=True
        )
        return name

    def verdicts(self, before: str, after: str) -> dict[str, str]:
        changes = self.result("diff", "--before", before, "--after", after)["changes"]
        return {each["metric"]: each["verdict"] for each in changes if each["verdict"] != "unclear"}

    def diff(self) -> None:
        logs = [self.log(f"same-{i}.log") for i in range(15 if self.quick else 200)]
        pairs = [(a, b) for a in logs for b in logs if a < b][:100] if self.quick else list(zip(logs[::2], logs[1::2]))
        self.check(
            "Pairs of the same thing with a verdict, of 100", sum(bool(self.verdicts(*pair)) for pair in pairs), 5
        )
        planted = {"allocation_rate": {"rate": 520}, "live_set": {"live": 52}, "pause_mean": {"survivors": 3300}}
        for metric, change in planted.items():
            changed = [self.log(f"{metric}-{i}.log", **change) for i in range(4 if self.quick else 20)]
            rise = "higher" if metric == "allocation_rate" else "worse"
            found = [self.verdicts(before, after).get(metric) == rise for before in logs[:10] for after in changed]
            self.check(f"Share of planted changes in {metric} that are missed", 1 - statistics.mean(found), 0.1)


def main() -> int:
    parts = ["healthy", "tune", "server", "diff", "busy"]
    parser = argparse.ArgumentParser(
        description=__doc__
        + " It uses the java on PATH, wrk, tomcat10-common, libh2-java, libtomcat10-embed-java and"
        + " libjakarta-annotation-api-java."
    )
    parser.add_argument("--only", choices=parts)
    parser.add_argument(
        "--quick", action="store_true", help="only Churn for tune, and runs that are shared between pairs"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.quick)
        for part in [options.only] if options.only else parts:
            getattr(bench, part)()
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
