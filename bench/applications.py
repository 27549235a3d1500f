#!/usr/bin/python3
"""Runs real applications with and without faults, checks the first finding, and judges its advice by their own figures.

Each run is diagnosed from its GC log alone, and from the recorder alone. scripts/install-applications installs them.
"""

import argparse
import contextlib
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from application_cases import CASES, Case
from real_programs import APPLICATIONS, ROOT, Figures, Launch

Profile = dict[str, Any]
# Two runs of one set-up differ by up to this much, so a smaller change is neither better nor worse.
NOISE = 1.1


@contextlib.contextmanager
def busy_processes(count: int) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            stack.callback(stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"])).kill)
        yield


def gain(case: Case, before: Figures, after: Figures) -> float:
    """By what factor the case's figure is better. A run that failed is infinitely bad."""
    if not before or not after:
        return float("inf") if after else 0 if before else 1
    ratio = after[case.figure] / before[case.figure]
    return ratio if case.figure == "per_second" else 1 / ratio


def half_of_size(size: re.Match[str]) -> str:
    return f"{int(size[1]) * (512 if size[2] == 'm' else 512 * 1024)}k"


def first_finding(profile: Profile) -> Profile:
    return dict(next(iter(profile.get("findings", [])), {"code": "", "options": []}))


@dataclass
class Suite:
    gcmeter: str
    folder: Path
    seconds: int
    busy: int
    jdks: Any

    def run(self, case: Case, advice: list[str]) -> tuple[Figures, Path]:
        """A run that is in the folder already is not repeated, so a changed gcmeter can be judged on the same runs."""
        options = [*case.options.split(), *advice]
        seconds = self.seconds * case.length
        key = hashlib.sha1(f"{options} {case.load} {seconds} {self.busy}".encode()).hexdigest()[:8]
        folder = self.folder / f"{case.title}-{key}"
        if not (folder / "figures.json").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            log = ["-Xlog:gc*,safepoint:file=gc.log::filecount=0"]
            if case.release == 8:
                log = ["-Xloggc:gc.log", "-XX:+PrintGCDetails", "-XX:+PrintGCApplicationStoppedTime"]
            jdk = self.jdks.find(case.release).home
            launch = Launch(jdk, [*options, *log], case.load, seconds, folder, self.folder, self.gcmeter)
            with busy_processes(self.busy):
                figures = APPLICATIONS[case.application](launch)
            for output in ("out", "scratch"):
                shutil.rmtree(folder / output, ignore_errors=True)
            (folder / "figures.json").write_text(json.dumps(figures))
        return json.loads((folder / "figures.json").read_text()), folder

    def report(self, path: Path) -> Profile:
        done = subprocess.run([self.gcmeter, "report", path, "--json", "-"], capture_output=True)
        return dict(json.loads(done.stdout or "{}"))

    def judge_healthy(self, case: Case) -> dict[str, bool]:
        figures, folder = self.run(case, [])
        codes = [first_finding(self.report(folder / source))["code"] for source in ("gc.log", "recorded")]
        print(f"{case.title}: {figures}, {codes[0] or 'no finding'}, recorder {codes[1] or 'no finding'}", flush=True)
        return {"Healthy set-ups that ran, and were not called unwell": bool(figures) and not any(codes)}

    def does_as_well_in_half(self, case: Case, advice: list[str]) -> bool:
        """Whether half of each advised size ends the findings too, and is as good by the application's own figure."""
        halved = [re.sub(r"(?<=^-Xm[snx])(\d+)([mg])", half_of_size, option) for option in advice]
        figures, folder = self.run(case, halved)
        is_cured = bool(figures) and not self.report(folder / "gc.log")["findings"]
        return is_cured and gain(case, figures, self.run(case, advice)[0]) < NOISE

    def judge_fault(self, case: Case, applies_advice: bool) -> dict[str, bool]:
        figures, folder = self.run(case, [])
        logged, recorded = self.report(folder / "gc.log"), self.report(folder / "recorded")
        first, polled = first_finding(logged), first_finding(recorded)["code"]
        lacks_heap = first["code"] == "live_set_growing" and case.truth != first["code"] and not first["options"]
        is_right = bool(re.fullmatch(case.truth, first["code"])) and not lacks_heap
        results = {
            "Faults whose first finding is the real reason": is_right,
            "The same, from the recorder": bool(re.fullmatch(case.truth, polled)),
        }
        stopped = logged["costs"]["stopped_ns"] / logged["wall_ns"]
        if stopped >= 0.05:
            is_healthy = recorded.get("verdict", {}).get("state") == "healthy"
            results["Runs stopped for 5% that the recorder did not call healthy"] = not is_healthy
        line = f"{case.title}: stopped {stopped:.0%}, {first['code'] or 'no finding'}{'' if is_right else ' (WRONG)'}"
        line += f", recorder {polled or 'no finding'}"
        if applies_advice:
            [healthy] = (c for c in CASES if c.title == f"{case.application}-{case.release}-healthy")
            # Another load has no healthy twin to hold it against.
            loss = 1 if case.load else gain(case, figures, self.run(healthy, [])[0])
            won = gain(case, figures, self.run(case, first["options"])[0])
            if loss >= NOISE:
                results["Faults that cost 10%, whose first advice gained 10%"] = won >= NOISE
            if first["options"]:
                results["Advice that did not lose 10%"] = won > 1 / NOISE
            line += f"; {case.figure}: healthy {loss:.2f}x, advice {won:.2f}x {' '.join(first['options'])}"
            if any(option.startswith("-Xmx") for option in first["options"]):
                is_generous = self.does_as_well_in_half(case, first["options"])
                results["Advised heaps of which half would not do"] = not is_generous
                line += " (HALF WOULD DO)" if is_generous else ""
        print(line, flush=True)
        return results


def main() -> int:
    sys.path.append(str(ROOT / "tests/e2e"))
    parser = argparse.ArgumentParser(description=__doc__ + " GCMETER_TEST_JDKS names the JDKs.")
    parser.add_argument("pattern", nargs="?", default="", help="of the cases to run, such as 'tomcat-17'")
    parser.add_argument("--gcmeter", default=str(ROOT / "build/release/bin/gcmeter"))
    parser.add_argument("--seconds", type=int, default=10, help="of the load on a server")
    parser.add_argument("--busy", type=int, default=0, help="only diagnose the faults, beside this many busy processes")
    parser.add_argument("--no-advice", action="store_true", help="only diagnose")
    parser.add_argument("--keep", type=Path, help="a folder for the runs; those that it has are not repeated")
    options = parser.parse_args()
    right: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        kept = (options.keep or Path(folder)).resolve()
        suite = Suite(options.gcmeter, kept, options.seconds, options.busy, __import__("jdks"))
        for case in CASES:
            if not re.search(options.pattern, case.title) or (options.busy and not case.truth):
                continue
            applies_advice = not options.busy and not options.no_advice
            results = suite.judge_fault(case, applies_advice) if case.truth else suite.judge_healthy(case)
            tried.update(results.keys())
            right.update(label for label, is_right in results.items() if is_right)
    for label, count in tried.items():
        print(f"{label:<62} {right[label]} of {count}")
    return int(right != tried)


if __name__ == "__main__":
    sys.exit(main())
