#!/usr/bin/python3
"""Measures the reading of heap dumps against md5sum and VisualVM's heap library, which is in Debian's visualvm."""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from real_programs import DRIVERS, ROOT, Launch, started_tomcat, wait_for

GCMETER = str(ROOT / "build/release/bin/gcmeter")
# Each entry of that map is six objects with six references.
OBJECTS_OF_AN_ENTRY = 6


def measured(*command: str | Path) -> tuple[float, int, str]:
    """Its wall time, the most memory that it had beside the files that it mapped, and its output."""
    start, most = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as output, subprocess.Popen(command, stdout=output) as child:
        while child.poll() is None:
            with contextlib.suppress(OSError, IndexError):
                most = max(most, int(Path(f"/proc/{child.pid}/status").read_text().split("RssAnon:")[1].split()[0]))
            time.sleep(0.01)
        output.seek(0)
        return time.monotonic() - start, most << 10, output.read()


def make_dump(folder: Path, kind: str, entries: int) -> Path:
    dump = folder / f"{kind}-{entries}.hprof"
    command = [
        "java",
        "-XX:+UseParallelGC",
        "-Xms6g",
        "-Xmx6g",
        "-Xmn3g",
        "-cp",
        str(folder),
        "Leaks",
        kind,
        str(entries),
    ]
    if not dump.exists():
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as jvm:
            assert jvm.stdout and jvm.stdout.readline()
            subprocess.run(["jcmd", str(jvm.pid), "GC.heap_dump", dump], stdout=subprocess.DEVNULL, check=True)
    return dump


def speed(folder: Path, objects: int, with_visualvm: bool) -> float:
    """Returns the time for each object."""
    dump = make_dump(folder, "map", objects // OBJECTS_OF_AN_ENTRY)
    summed = min(measured("md5sum", dump)[0] for _ in range(2))
    wall, memory, output = measured(GCMETER, "report", dump, "--json", "-")
    contents = json.loads(output)["heap_contents"]
    count, holder = contents["objects"], contents["holders"][0]
    print(
        f"{count} objects in {dump.stat().st_size / 1e9:.2f} GB: {wall:.2f} s, {wall / summed:.1f} of md5sum, ", end=""
    )
    print(f"{memory / count:.1f} bytes an object, with one reference each", flush=True)
    if with_visualvm:
        library = next(Path("/usr/share/visualvm").glob("**/org-graalvm-visualvm-lib-jfluid-heap.jar"))
        theirs, _, rows = measured("java", "-Xmx8g", "-cp", library, DRIVERS / "RetainedSizes.java", dump)
        retained = next(int(row.split()[1]) for row in rows.splitlines() if row.split()[0] == holder["class"])
        agreement = holder["retained_bytes"] / retained
        print(f"  {wall / theirs:.3f} of VisualVM's {theirs:.0f} s, and {agreement:.4f} of its size")
    return float(wall / count)


def sessions_in_tomcat(folder: Path) -> None:
    base = Path(tempfile.mkdtemp(dir=folder))
    jdks: Any = __import__("jdks")
    with started_tomcat(Launch(jdks.find(17).home, ["-Xmx256m"], "", 0, base, base, GCMETER)) as (jvm, port):
        wait_for(port, jvm)
        url = f"http://127.0.0.1:{port}/examples/servlets/servlet/SessionExample?dataname=a&datavalue={'b' * 500}"
        subprocess.run(["wrk", "-t1", "-c8", "-d5s", url], stdout=subprocess.DEVNULL)
        subprocess.run(["jcmd", str(jvm.pid), "GC.heap_dump", base / "heap.hprof"], stdout=subprocess.DEVNULL)
    print(json.loads(measured(GCMETER, "report", base / "heap.hprof", "--json", "-")[2])["verdict"]["text"])


def main() -> None:
    sys.path.append(str(ROOT / "tests/e2e"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=int, default=30_000_000)
    parser.add_argument("--visualvm", choices=["none", "small", "both"], default="both", help="the dumps that it reads")
    parser.add_argument("--keep", type=Path, help="a folder for the dumps")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        subprocess.run(["javac", "-d", folder, ROOT / "workloads/Leaks.java"], check=True)
        small = speed(folder, options.objects // 10, options.visualvm != "none")
        large = speed(folder, options.objects, options.visualvm == "both")
        print(f"The time for each object at ten times the size: {large / small:.2f}")
        sessions_in_tomcat(folder)


if __name__ == "__main__":
    main()
