#!/usr/bin/python3
"""Holds `report --requests` against the truth on Tomcat and ZooKeeper, and times it against md5sum.

The truth for a load is its p99 in a heap so large that nothing is collected. It needs an idle machine with 10 GiB free,
and `scripts/install-packages demo applications`. It takes 12 minutes.
"""

import argparse
import contextlib
import datetime
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from real_programs import ROOT, ZOOKEEPER, Launch, shop_context, started_tomcat, started_zookeeper, wait_for

Answer = dict[str, Any]
# Without a limit, each of a hundred threads would take a fiftieth of eden for its own buffer.
NO_COLLECTION = "-XX:+UseSerialGC -Xms{0}00m -Xmx{0}00m -Xmn{1}00m -XX:TLABSize=256k -XX:-ResizeTLAB"
SET_UPS = {
    "tomcat": {
        "g1": "-XX:+UseG1GC -Xms1g -Xmx1g -Xmn500m",
        "serial": "-XX:+UseSerialGC -Xms130m -Xmx130m -Xmn30m",
        "parallel": "-XX:+UseParallelGC -Xms300m -Xmx300m -Xmn40m",
        "zgc": "-XX:+UseZGC -Xms400m -Xmx400m",
    },
    "zookeeper": {
        "g1": "-XX:+UseG1GC -Xms2g -Xmx2g -Xmn1200m",
        "serial": "-XX:+UseSerialGC -Xms260m -Xmx260m -Xmn50m",
    },
}
STILL_HEAPS = {"tomcat": (35, 33), "zookeeper": (70, 68)}  # The heap and its young generation, in 100 MiB.
LOADS = {"tomcat": ["plain", "bursts", "backend", "busy"], "zookeeper": ["plain", "bursts", "busy"]}
CLIENT_FIELDS = ["--request-start", "start", "--request-duration", "microseconds:us"]
ACCESS_LOG = """<Valve className="org.apache.catalina.valves.AccessLogValve" directory="." prefix="access" suffix=".log"
    rotatable="false" pattern="%h %l %u %t &quot;%r&quot; %s %b %{begin:msec}t %D"/>"""
NEIGHBOUR = """import time
while True:
    time.sleep(1.1 - time.time() % 1.1)
    until = time.time() + 0.3
    while time.time() < until: pass"""


@contextlib.contextmanager
def busy_neighbours(count: int) -> Iterator[None]:
    """They all want a CPU at once, for a quarter of the time."""
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", NEIGHBOUR])).kill)
        yield


def p99_of(file: Path) -> float:
    times = sorted(int(line.split(",")[1]) for line in file.read_text().splitlines()[1:])
    return 1000.0 * times[(99 * len(times) + 99) // 100 - 1]


@dataclass
class Bench:
    gcmeter: str
    folder: Path
    missed: bool = False

    def run(self, server: str, load: str, options: str) -> Path:
        """A run that is in the folder already is not repeated."""
        folder = self.folder / "-".join([server, load, "".join(filter(str.isalnum, options))])
        if (folder / "client.csv").exists():
            return folder
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        jdk = Path(shutil.which("java") or "").resolve().parents[1]
        logged = [*options.split(), "-XX:+AlwaysPreTouch", "-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags"]
        launch = Launch(jdk, logged, load, 12, folder, self.folder, self.gcmeter, ("nice", "-n", "5"))
        client = ["java", *NO_COLLECTION.format(15, 14).split(), "-XX:+AlwaysPreTouch"]
        client += ["-XX:TieredStopAtLevel=1", "-cp", launch.compiled("PacedLoad", ZOOKEEPER), "PacedLoad", server]
        host = shop_context(self.folder) + ACCESS_LOG
        with started_tomcat(launch, host=host) if server == "tomcat" else started_zookeeper(launch) as (jvm, port):
            if not wait_for(port, jvm):
                sys.exit(f"{server} did not start in {folder}")
            with busy_neighbours(8 if load == "busy" else 0):
                subprocess.run([*client, str(port), str(launch.seconds), load, "client.csv"], cwd=folder, check=True)
        return folder

    def answer(self, folder: Path, stops: str, requests: str, *options: str) -> Answer:
        command = [self.gcmeter, "report", stops, "--requests", requests, *options, "--json", "-"]
        return dict(json.loads(subprocess.check_output(command, cwd=folder))["requests"])

    def check(self, what: str, figure: float, target: float, at_least: bool = True) -> None:
        is_met = figure >= target if at_least else figure <= target
        self.missed |= not is_met
        print(f"{what}: {figure:.3g}, and the target is {target:g}{'' if is_met else '. MISSED'}")

    def case(self, server: str, load: str, name: str, truth: float) -> dict[str, bool]:
        folder = self.run(server, load, SET_UPS[server][name])
        real = p99_of(folder / "client.csv")

        def is_right(answer: Answer) -> bool:
            return bool(answer["blame"] != "unknown" and (answer["blame"] == "gc") == (2 * truth <= real))

        def agrees(other: Answer) -> bool:
            return other["blame"] in (answer["blame"], "unknown")

        answer = self.answer(folder, "gc.log", "client.csv", *CLIENT_FIELDS)
        shifted = self.answer(folder, "gc.log", "client.csv", *CLIENT_FIELDS, "--request-shift", "2s")
        recorded = self.answer(folder, "recorded", "client.csv", *CLIENT_FIELDS)
        predicted = (answer["without_stops"] or {}).get("p99_ns", float("nan"))
        line = f"{server:9} {load:7} {name:8} p99 {real / 1e6:6.1f} ms, truth {truth / 1e6:6.1f}, "
        line += f"predicted {predicted / 1e6:6.1f}: {answer['blame']:7} shifted {shifted['blame']:7} "
        line += f"recorder {recorded['blame']:7}"
        results = {
            "right": is_right(answer),
            "near": abs(predicted - truth) <= max(truth / 4, 2e6),
            "shifted": agrees(shifted),
            "recorder": is_right(recorded),
        }
        if server == "tomcat":
            first = (folder / "client.csv").read_text().splitlines()[1].split(",")[0]
            for kind, field in {"milliseconds": "-2", "seconds": "date"}.items():
                fields = [f"--request-start={field}", "--request-duration", "last:us", "--from", first]
                own = self.answer(folder, "gc.log", "access.log", *fields)
                results[kind] = is_right(own)
                line += f" {kind} {own['blame']:7}"
        print(line + ("" if results["right"] else " WRONG"), flush=True)
        return results

    def truth(self) -> None:
        results = []
        for server, loads in LOADS.items():
            for load in loads:
                still = self.run(server, load, NO_COLLECTION.format(*STILL_HEAPS[server]))
                if "Allocation Failure" in (still / "gc.log").read_text():
                    sys.exit(f"the heap of {still} was collected")
                results += [self.case(server, load, name, p99_of(still / "client.csv")) for name in SET_UPS[server]]

        def share(key: str) -> float:
            known = [each[key] for each in results if key in each]
            return sum(known) / len(known)

        self.check(f"Share of {len(results)} cases with the right answer", share("right"), 0.95)
        self.check("Share with p99 without GC within 25% or 2 ms", share("near"), 0.8)
        self.check("Share with the same answer or a refusal, with a clock 2 s off", share("shifted"), 1)
        print(f"Right from the recorder {share('recorder'):.0%}, and from Tomcat's own log with milliseconds", end=" ")
        print(f"{share('milliseconds'):.0%} and with whole seconds {share('seconds'):.0%}")

    def write_ten_million(self) -> None:
        """5,000 requests a second, and a pause of 30 to 90 ms about once a second."""
        chance = random.Random(1)
        start = now = pause = 1.8e9
        with contextlib.ExitStack() as stack:
            names = ("many.log", "many.access", "many.csv")
            log, access, table = (stack.enter_context(open(self.folder / name, "w")) for name in names)
            table.write("timeStamp,elapsed,label,responseCode,threadName,success,bytes\n")
            pause_end, number = 0.0, 0
            for _ in range(10_000_000):
                now += chance.expovariate(5000)
                if now > pause:
                    length = chance.uniform(0.03, 0.09)
                    pause_end, pause = pause + length, pause + chance.uniform(0.5, 1.5)
                    date = datetime.datetime.fromtimestamp(pause_end, datetime.UTC).isoformat(timespec="milliseconds")
                    stamp = f"[{date.replace('+00:00', '+0000')}][{pause_end - start + 1:.3f}s]"
                    log.write(f"{stamp}[info][gc] GC({number}) Pause ")
                    log.write(f"Young (Normal) (G1 Evacuation Pause) 500M->100M(1024M) {1000 * length:.3f}ms\n")
                    number += 1
                took = max(pause_end - now, 0) + chance.uniform(0.001, 0.003)
                took += length if now < pause < now + took else 0
                access.write('10.0.0.1 - - [15/Jan/2027:08:00:00 +0000] "GET /shop/cart HTTP/1.1" 200 512 ')
                access.write(f"{now + took:.3f} {took:.3f}\n")
                table.write(f"{1000 * now:.0f},{1000 * took:.0f},Cart,200,Shoppers 1-1,true,512\n")

    def speed(self) -> None:
        def used(*command: str | Path) -> tuple[float, float]:
            output = subprocess.run(["time", "-f", "%U %S %M", *command], capture_output=True, text=True, check=True)
            user, system, kibibytes = map(float, output.stderr.split()[-3:])
            return user + system, kibibytes * 1024 / 1e6

        if not (self.folder / "many.csv").exists():
            self.write_ten_million()
        files: dict[str, list[str]] = {"many.access": ["--request-end=-2", "--request-duration=last:s"], "many.csv": []}
        for name, fields in files.items():
            file = self.folder / name
            cpu, megabytes = min(
                used(self.gcmeter, "report", self.folder / "many.log", "--requests", file, *fields) for _ in range(3)
            )
            reference = min(used("md5sum", file) for _ in range(3))[0]
            self.check(f"CPU for the 10 million requests of {name}, against md5sum", cpu / reference, 4, at_least=False)
            self.check("Peak memory in MB", megabytes, 64, at_least=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcmeter", default=str(ROOT / "build/release/bin/gcmeter"))
    parser.add_argument("--only", choices=["truth", "speed"])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the runs, so that they are made only once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.gcmeter, (options.keep or Path(folder)).resolve())
        bench.folder.mkdir(exist_ok=True)
        for part in [options.only] if options.only else ["truth", "speed"]:
            getattr(bench, part)()
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
