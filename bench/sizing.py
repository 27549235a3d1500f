#!/usr/bin/python3
"""Holds the predictions of `size` against runs of real applications at other heaps, and then tries its advice.

Each application runs on a ladder of heaps. From each run, those at half and at twice its heap are predicted. The advice
from the three largest is then run in the advised container. scripts/bench-applications installs the applications.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from real_programs import APPLICATIONS, ROOT, Launch
from situations import memory_limit

Json = dict[str, Any]
MIB = 1 << 20
# No constant of the model was chosen with these in view.
HELD_OUT = ("javac", "spark")
SERVERS = ("tomcat", "zookeeper")


@dataclass(frozen=True)
class Ladder:
    application: str
    release: int
    collector: str
    smallest: int  # In MiB. Each rung has twice the heap of the last.
    rungs: int = 4

    @property
    def title(self) -> str:
        return f"{self.application}-{self.release}-{self.collector}"

    @property
    def heaps(self) -> list[int]:
        return [self.smallest << rung for rung in range(self.rungs)]


LADDERS = [
    Ladder("tomcat", 17, "G1", 32),
    Ladder("tomcat", 21, "Parallel", 32),
    Ladder("tomcat", 11, "Serial", 32),
    Ladder("tomcat", 25, "Z", 64),
    Ladder("tomcat", 17, "Shenandoah", 64),
    Ladder("zookeeper", 21, "G1", 384, 3),
    Ladder("zookeeper", 11, "Parallel", 384, 3),
    Ladder("zookeeper", 17, "Z", 512, 3),
    Ladder("h2", 17, "G1", 128),
    Ladder("h2", 11, "Parallel", 128),
    Ladder("h2", 25, "Serial", 128),
    Ladder("lucene", 11, "G1", 32),
    Ladder("lucene", 21, "Serial", 32),
    Ladder("lucene", 25, "Shenandoah", 64),
    Ladder("javac", 21, "G1", 96, 3),
    Ladder("javac", 11, "Parallel", 96, 3),
    Ladder("spark", 17, "G1", 256, 3),
    Ladder("spark", 11, "Parallel", 256, 3),
]


@dataclass
class Outcome:
    folder: Path
    has_finished: bool
    profile: Json

    @property
    def stopped(self) -> float:
        return float(self.profile["costs"]["stopped_ns"])

    @property
    def stalled(self) -> float:
        """Shenandoah's pacing has only a sum over threads, of which one for each CPU could have run at once."""
        stalls = self.profile["stalls"] or {}
        return float(stalls.get("covered_ns") or stalls.get("total_ns", 0) / len(os.sched_getaffinity(0)))

    def keeps(self, share: float) -> bool:
        return self.has_finished and self.stopped + self.stalled <= share * self.profile["wall_ns"]


@dataclass
class Bench:
    gcmeter: str
    folder: Path
    seconds: int
    jdks: Any

    def ask(self, *arguments: str | Path) -> Json:
        return dict(json.loads(subprocess.run([self.gcmeter, *arguments, "--json", "-"], stdout=-1).stdout or "{}"))

    def run(self, ladder: Ladder, heap: int, container: int = 0) -> Outcome:
        """A run that is in the folder already is not repeated. Sizes are in MiB."""
        folder = self.folder / f"{ladder.title}-{heap}{f'-in-{container}' if container else ''}"
        if not (folder / "figures.json").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            options = [f"-XX:+Use{ladder.collector}GC", f"-Xms{heap}m", f"-Xmx{heap}m"]
            options.append("-Xlog:gc*,safepoint:file=gc.log:uptime,time,level,tags:filecount=0")
            jdk = self.jdks.find(ladder.release).home
            with memory_limit(container) as prefix:
                launch = Launch(jdk, options, "steady", self.seconds, folder, self.folder, self.gcmeter, tuple(prefix))
                figures = APPLICATIONS[ladder.application](launch)
            for output in ("out", "scratch"):
                shutil.rmtree(folder / output, ignore_errors=True)
            (folder / "figures.json").write_text(json.dumps(figures))
        has_finished = (folder / "figures.json").read_text() != "{}"
        return Outcome(folder, has_finished, self.ask("report", folder / "gc.log"))

    def predictions(self, ladder: Ladder, scores: dict[str, list[float]]) -> None:
        runs = {heap: self.run(ladder, heap) for heap in ladder.heaps}
        for heap, other in [(heap, other) for heap in runs for other in (heap // 2, heap * 2) if other in runs]:
            source, truth = runs[heap], runs[other]
            if not source.has_finished or not truth.has_finished:
                continue
            [size] = self.ask("size", source.folder / "gc.log", "--heap", f"{other}m").get("sizes") or [{}]
            scores["Predictions that were made"].append(bool(size.get("stopped_share")))
            if not size.get("stopped_share"):
                print(f"{ladder.title} {heap} to {other}: none")
                continue
            wall, line = source.profile["wall_ns"], ""
            for name, key, scale, real in (
                ("Collections", "collections_per_second", wall / 1e9, truth.profile["heap"]["collections"]),
                ("Stopped time", "stopped_share", wall, truth.stopped),
            ):
                low, estimate, high = (size[key][each] * scale for each in ("low", "estimate", "high"))
                scores[f"{name}: median error"].append(abs(estimate / real - 1))
                scores[f"{name}: inside the range"].append(low <= real <= high)
                scores[f"{name}: median of high over low"].append(high / low)
                line += f" {name} {estimate / real:.2f}{'' if low <= real <= high else ' (outside)'}"
            print(f"{ladder.title} {heap} to {other}:{line}", flush=True)

    def smallest_that_keeps(self, ladder: Ladder, share: float) -> int | None:
        """To within a factor of 1.42, from the ladder and one step of bisection."""
        kept = next((heap for heap in ladder.heaps if self.run(ladder, heap).keeps(share)), None)
        if not kept:
            return None
        if kept == ladder.smallest and self.run(ladder, kept // 2).keeps(share):
            kept //= 2
        between = round(kept / math.sqrt(2) / 2) * 2
        return between if self.run(ladder, between).keeps(share) else kept

    def advice(self, ladder: Ladder, scores: dict[str, list[float]]) -> None:
        """The goal is twice the stopped share of the largest heap, and at least 2%."""
        largest = self.run(ladder, ladder.heaps[-1])
        share = round(max(2 * largest.stopped / largest.profile["wall_ns"], 0.02), 3)
        for heap, inputs in zip(reversed(ladder.heaps), (["gc.log"], ["gc.log", "recorded"], ["gc.log"])):
            files = [self.run(ladder, heap).folder / name for name in inputs]
            job = [] if ladder.application in SERVERS else ["--job"]
            advice = self.ask("size", *files, *job, "--goal", f"stopped_share={100 * share:.1f}%").get("recommendation")
            scores["Advice that was given"].append(bool(advice))
            if not advice:
                print(f"{ladder.title} from {heap}: no advice")
                continue
            advised, container = advice["heap_bytes"] // MIB, advice["container_bytes"] // MIB
            trial, smallest = self.run(ladder, advised, container), self.smallest_that_keeps(ladder, share)
            scores["Advised runs that finished"].append(trial.has_finished)
            scores["Advised runs that kept the goal"].append(trial.keeps(share))
            if smallest:
                scores["Advised heap over the smallest: median"].append(advised / smallest)
                scores["Advised heap over the smallest: most"].append(advised / smallest)
            state = "kept" if trial.keeps(share) else "MISSED" if trial.has_finished else "FAILED"
            print(f"{ladder.title} from {heap}: {advised} in {container}, {share:.1%} {state}, least {smallest}")


def main() -> None:
    sys.path.append(str(ROOT / "tests/e2e"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="of the ladders to run, such as 'tomcat-17'")
    parser.add_argument("--gcmeter", default=str(ROOT / "build/release/bin/gcmeter"))
    parser.add_argument("--seconds", type=int, default=10, help="of the load on a server")
    parser.add_argument("--no-advice", action="store_true", help="only predict")
    parser.add_argument("--keep", type=Path, help="a folder for the runs; those that it has are not repeated")
    options = parser.parse_args()
    groups: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.gcmeter, (options.keep or Path(folder)).resolve(), options.seconds, __import__("jdks"))
        for ladder in LADDERS:
            if re.search(options.pattern, ladder.title):
                scores = groups["Held out" if ladder.application in HELD_OUT else "Used to build the model"]
                bench.predictions(ladder, scores)
                if not options.no_advice:
                    bench.advice(ladder, scores)
    for group, scores in groups.items():
        print(group)
        for label, values in scores.items():
            summary = f"{max(values) if 'most' in label else statistics.median(values):.2f}"
            print(f"  {label:<44} {f'{sum(values)} of {len(values)}' if isinstance(values[0], bool) else summary}")


if __name__ == "__main__":
    main()
