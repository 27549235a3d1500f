#!/usr/bin/python3
"""Runs each situation on real JVMs, checks the first finding, applies its options, and checks that the fault goes."""

import argparse
import contextlib
import json
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from host import Host
from situation_list import SITUATIONS, Situation

ROOT = Path(__file__).resolve().parents[1]
Profile = dict[str, Any]
KILLED = -signal.SIGKILL


@contextlib.contextmanager
def memory_limit(megabytes: int) -> Iterator[list[str]]:
    """The start of a command that runs in a new cgroup, below ours. It raises OSError where none may be made."""
    if not megabytes:
        yield []
        return
    version_1 = Path("/sys/fs/cgroup/memory/memory.limit_in_bytes").exists()
    paths = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    own = f"/sys/fs/cgroup/memory{paths['memory']}" if version_1 else f"/sys/fs/cgroup{paths['']}"
    group = Path(tempfile.mkdtemp(prefix="gcmeter-", dir=own))
    try:
        (group / ("memory.limit_in_bytes" if version_1 else "memory.max")).write_text(str(megabytes << 20))
        yield ["sh", "-c", 'echo $$ >"$0" && exec "$@"', str(group / "cgroup.procs")]
    finally:
        group.rmdir()


def drain(pipe: IO[bytes], slowly: bool, hurry: threading.Event) -> None:
    while pipe.read(4096):
        if slowly and not hurry.is_set():
            time.sleep(0.06)


@dataclass
class Trial:
    """One situation on one JDK and collector."""

    gcmeter: str
    java: list[str]  # With its collector and class path.
    release: int
    situation: Situation
    folder: Path

    def execute(self, extra: list[str], measured: list[str] | None = None) -> int:
        """`extra` goes after the situation's own options. `measured` are those of `gcmeter run`."""
        words = self.situation.java.split()
        main = next(i for i, word in enumerate(words) if not word.startswith("-"))
        command = [*self.java, *words[:main], *extra, *words[main:]]
        with memory_limit(self.situation.memory_limit_mb) as limited:
            if measured is not None:
                # The JVM must be gcmeter's own command to get a log, so gcmeter shares the limit.
                command = [self.gcmeter, "run", *measured, "--json", "run.json", "--", *command]
            with subprocess.Popen(
                [*limited, *command], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
            ) as child:
                hurry = threading.Event()
                reader = threading.Thread(target=drain, args=(child.stdout, self.situation.slow_output, hurry))
                reader.start()
                status = child.wait()
                hurry.set()
                reader.join()
        for dump in self.folder.glob("*.hprof*"):
            dump.unlink()
        return status

    def report(self, file: str) -> Profile:
        command = [self.gcmeter, "report", file, "--json", "-"]
        profile: Profile = json.loads(subprocess.run(command, cwd=self.folder, capture_output=True).stdout or "{}")
        return profile

    def from_run(self, extra: list[str], *options: str) -> Profile:
        self.execute(extra, measured=list(options))
        profile: Profile = json.loads((self.folder / "run.json").read_text())
        return profile

    def from_log(self, extra: list[str]) -> tuple[Profile, int, int]:
        """Also returns the exit status, and how often the symptom shows."""
        (self.folder / "gc.log").unlink(missing_ok=True)
        log = [f"-Xlog:gc*,safepoint{self.situation.more_log_tags}:file=gc.log::filecount=0"]
        if self.release == 8:
            log = ["-Xloggc:gc.log", "-XX:+PrintGCDetails", "-XX:+PrintGCApplicationStoppedTime"]
        status = self.execute([*log, *extra])
        lines = (self.folder / "gc.log").read_text().splitlines()
        symptoms = sum(bool(re.search(self.situation.symptom, line)) for line in lines)
        return self.report("gc.log"), status, int(status == KILLED) if self.situation.is_killed else symptoms

    def from_recording(self) -> Profile:
        self.execute(["-XX:StartFlightRecording=filename=gc.jfr"])
        return self.report("gc.jfr")

    def has_evidence(self, source: str) -> bool:
        return not {source, f"{source}:{self.release}"} & set(self.situation.lacks_evidence.split())

    def misdiagnosis(self, source: str, profile: Profile) -> Iterator[str]:
        findings = profile.get("findings", [])
        codes = [finding["code"] for finding in findings]
        if self.has_evidence(source) and not re.fullmatch(self.situation.code, codes[0] if codes else ""):
            yield f"{source} found {codes}"
        advice = " ".join(word for finding in findings[:1] for word in [finding["remedy"], *finding["options"]])
        if harmful := re.search(self.situation.never, advice):
            yield f"{source} advises {harmful[0]}"

    def failed_cure(self, source: str, finding: Profile, symptoms: int) -> Iterator[str]:
        options = finding["options"]
        if bool(options) != self.situation.has_options and (options or source == "run"):
            yield f"{source} has the options {options}"
        if not options:
            return
        profile, status, left = self.from_log(options)
        if status != 0 or symptoms == 0 or left > 0.2 * symptoms:
            yield f"{source}'s {options} gave status {status}, and left {left} of {symptoms} symptoms"
        if not self.has_evidence("log"):
            profile = self.from_run(options)
        if self.situation.cures and finding["code"] in [each["code"] for each in profile.get("findings", [])]:
            yield f"{source}'s {options} left the finding"

    def faults_without_a_log(self) -> list[str]:
        return list(self.misdiagnosis("polling", self.from_run([], "--no-log")))

    def faults(self) -> list[str]:
        """What is wrong with our diagnosis and advice, from each source.

        A finding about the host may come first, but only if the kernel confirms it.
        """
        sources: dict[str, Callable[[], tuple[Profile, int]]] = {
            "log": lambda: self.from_log([])[::2],
            "run": lambda: (self.from_run([]), 0),
            "recording": lambda: (self.from_recording(), 0),
        }
        faults: list[str] = []
        tried = []
        symptoms = 0
        for source, measure in sources.items():
            if source != "log" and not self.has_evidence(source):
                continue
            host = Host()
            profile, seen = measure()
            symptoms += seen
            profile["findings"] = list(host.others(profile.get("findings", []), self.situation.code))
            faults += (wrong := list(self.misdiagnosis(source, profile)))
            for finding in [] if wrong or not self.has_evidence(source) else profile["findings"][:1]:
                if finding["options"] not in tried:
                    tried.append(finding["options"])
                    faults += self.failed_cure(source, finding, symptoms)
        return faults


def main() -> int:
    sys.path.append(str(ROOT / "tests/e2e"))
    jdks: Any = __import__("jdks")
    parser = argparse.ArgumentParser(description=__doc__ + " GCMETER_TEST_JDKS names the JDKs.")
    parser.add_argument("pattern", nargs="?", default="", help="of the names to run, such as 'leak.*g1'")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--gcmeter", default=str(ROOT / "build/release/bin/gcmeter"))
    parser.add_argument("--no-log", action="store_true", help="only diagnose, from counters and flags")
    parser.add_argument("--first", action="store_true", help="only the first JDK and collector of each")
    parser.add_argument("--keep", type=Path, help="a folder for the logs and recordings")
    options = parser.parse_args()
    rows = [(name, on) for name, situation in SITUATIONS.items() for on in dict.fromkeys(situation.on.split())]
    rows = [(name, on) for name, on in rows if re.search(options.pattern, f"{name} {on}")]
    if options.first:
        rows = [(name, on) for name, on in rows if on == SITUATIONS[name].on.split()[0]]

    with tempfile.TemporaryDirectory() as classes:
        jdks.compile_java(list(ROOT.glob("workloads/*.java")), classes)

        def try_row(row: tuple[str, str]) -> list[str]:
            name, on = row
            release, collector = on.split(":")
            chosen = [] if collector == "default" else jdks.COLLECTORS[collector][2]
            java = [jdks.find(int(release)).tool("java"), *chosen, "-cp", classes]
            folder = (options.keep or Path(classes)) / f"{name}-{release}-{collector}"
            folder.mkdir(parents=True, exist_ok=True)
            trial = Trial(options.gcmeter, java, int(release), SITUATIONS[name], folder)
            faults = trial.faults_without_a_log() if options.no_log else trial.faults()
            print(f"{name} {on}: {'; '.join(faults) or 'right'}", flush=True)
            return faults

        with ThreadPoolExecutor(options.jobs) as pool:
            results = list(pool.map(try_row, rows))
    print(f"{results.count([])} of {len(results)} are right from every source, and cured where an option can")
    return int(any(results))


if __name__ == "__main__":
    sys.exit(main())
