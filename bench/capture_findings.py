#!/usr/bin/python3
"""Writes the files in tests/data/findings: for each finding, a real JVM that has the fault, and its healthy twin.

The twin is the same program with the cure applied, or with the fault taken out of its code. It needs an idle machine.
"""

import argparse
import contextlib
import lzma
import os
import re
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from causes import GCMETER, busy_cpu, cpu_limit
from situations import drain, memory_limit

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "tests/data/findings"


@dataclass(frozen=True)
class Pair:
    on: str  # A release and a collector.
    options: str
    program: str
    cure: str = ""  # The twin's options, which come after the others.
    twin_program: str = ""  # Where the twin's program is another.
    busy_processes: int = 0
    slow_output: bool = False
    is_recorded: bool = False  # By `gcmeter record`, for a finding that needs a watched process.
    cpu_limit: float = 0
    memory_limit_mb: int = 0


def heap(size: str) -> str:
    return f"-Xms{size} -Xmx{size} -XX:+AlwaysPreTouch"


def in_the_code(on: str, options: str, name: str) -> Pair:
    return Pair(on, options, f"Situations {name}", twin_program=f"Situations {name} mended")


def threshold(collector: str, percent: int) -> str:
    if collector == "CMS":
        return f"-XX:+UseCMSInitiatingOccupancyOnly -XX:CMSInitiatingOccupancyFraction={percent}"
    return f"-XX:-G1UseAdaptiveIHOP -XX:InitiatingHeapOccupancyPercent={percent}"


MIXED_UP_TO = "-XX:+UnlockExperimentalVMOptions -XX:G1MixedGCLiveThresholdPercent"
NO_PACING = "-XX:+UnlockExperimentalVMOptions -XX:-ShenandoahPacing"
SMALL = heap("256m")
ROOMY_METASPACE = "-XX:MetaspaceSize=512m -XX:MaxMetaspaceSize=1g"
NATIVE = "-Xmx64m -XX:MaxDirectMemorySize=2g"
LIGHT_WORK = "Churn 3s 1 2"
PAIRS = {
    "allocation_stalls": Pair("21:zgen", heap("128m"), "Churn 1500mb 1 64", heap("2g")),
    "class_leak": in_the_code("17:g1", f"{SMALL} -XX:MetaspaceSize=100m", "class-leak"),
    "class_unloading": in_the_code("17:g1", f"{heap('1g')} -XX:MetaspaceSize=200m", "generated-classes"),
    "code_cache_full": Pair(
        "25:serial",
        f"{SMALL} -Xcomp -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=3m",
        "Situations much-code",
        "-XX:ReservedCodeCacheSize=240m",
    ),
    "collector_unsuited": Pair(
        "17:serial", heap("700m"), "Turnover 250 80 5500", f"-XX:-UseSerialGC -XX:+UseG1GC {heap('1g')}"
    ),
    "compressed_oops_lost": Pair("17:g1", "-Xms64m -Xmx32g", LIGHT_WORK, "-Xmx16g"),
    "container_limit": Pair("17:g1", "-XX:+UseG1GC -Xmx24g", LIGHT_WORK, "-Xmx512m"),
    "cpu_starved": Pair("17:g1", SMALL, "Churn 2s 1 8", busy_processes=3),
    "cpu_throttled": Pair("17:g1", SMALL, "Churn 4s 1 8", is_recorded=True, cpu_limit=0.3),
    "gc_cpu_share": Pair(
        "17:zgc", heap("200m"), "Churn 33s 1 64", twin_program="Churn 33s 1 1", cure=heap("1g"), is_recorded=True
    ),
    "killed_for_memory": replace(
        in_the_code("17:serial", "-Xmx64m -XX:MaxDirectMemorySize=2g", "native-growth"),
        is_recorded=True,
        memory_limit_mb=300,
    ),
    "native_growth": Pair("17:serial", NATIVE, "Resident grow:direct=2", "", "Resident direct=20", is_recorded=True),
    "malloc_retention": Pair("17:serial", NATIVE, "Resident freed=400", "", "Resident freed=10", is_recorded=True),
    "direct_memory": Pair(
        "8:g1", f"{SMALL} -XX:MaxDirectMemorySize=32m", "Situations direct-buffers", "-XX:MaxDirectMemorySize=2g"
    ),
    "explicit_gc": in_the_code("8:g1", heap("512m"), "explicit"),
    "fragmentation": in_the_code("8:cms", f"{heap('250m')} -Xmn20m {threshold('CMS', 50)}", "holes"),
    "futile_cycles": Pair("17:g1", f"{SMALL} -Xmn64m {threshold('G1', 10)}", "Turnover 60 0 4000", threshold("G1", 45)),
    "full_collections": Pair("17:parallel", f"{heap('400m')} -Xmn360m", "Churn 4000mb 2 40", "-Xmn128m"),
    "gc_locker": in_the_code("17:g1", heap("128m"), "compression"),
    "heap_exhausted": Pair("17:shenandoah", f"{heap('128m')} {NO_PACING}", "Churn 1500mb 1 64", heap("2g")),
    "heap_growth": Pair("17:serial", "-Xms8m -Xmx1g", "Situations loading", f"{heap('1g')} -Xmn64m"),
    "heap_inspection": in_the_code("17:g1", SMALL, "histograms"),
    "humongous": Pair("17:g1", SMALL, "Situations large-arrays", "-XX:G1HeapRegionSize=4m"),
    "kernel_time": Pair("17:serial", "-Xms1200m -Xmx1200m -Xmn256m", "Situations bulk-loading", "-XX:+AlwaysPreTouch"),
    "late_marking": Pair("17:g1", f"{heap('400m')} {threshold('G1', 95)}", "Turnover 60 60 4000", threshold("G1", 45)),
    "live_set_growing": in_the_code("17:g1", SMALL, "leak"),
    "log_io": Pair("17:g1", f"{SMALL} -Xmn8m -Xlog:gc*", "Churn 1000mb 1 2", "-Xlog:async", slow_output=True),
    "long_stop": Pair("17:g1", f"{heap('3g')} -Xmn1500m", "Churn 900mb 1 900", twin_program="Churn 2000mb 1 9"),
    "metaspace_growth": Pair("17:parallel", SMALL, "Situations reloading", ROOMY_METASPACE),
    "metaspace_limit": Pair("17:g1", f"{SMALL} -XX:MaxMetaspaceSize=32m", "Situations many-classes", ROOMY_METASPACE),
    "mixed_behind": Pair(
        "17:g1", f"{heap('400m')} {MIXED_UP_TO}=1", "Turnover 100 80 4000", f"{MIXED_UP_TO}=90 {heap('600m')}"
    ),
    "other_operation": in_the_code("17:g1", SMALL, "thread-dumps"),
    "out_of_memory": Pair("17:g1", heap("48m"), "Churn 1000mb 2 64", heap("512m")),
    "pause_share": Pair("17:parallel", "-Xms2g -Xmx2g -Xmn32m", "Churn 1mb 1 1200", twin_program="Churn 500mb 1 1"),
    "pinned_objects": in_the_code("25:g1", heap("128m"), "compression"),
    "premature_promotion": Pair(
        "17:parallel", f"{heap('400m')} -Xmn16m", "Situations batches", f"{heap('1g')} -Xmn700m"
    ),
    "reference_processing": in_the_code("17:g1", SMALL, "references"),
    "remembered_sets": in_the_code("17:g1", f"{heap('512m')} -Xmn128m", "scattered-writes"),
    "root_scanning": in_the_code("17:g1", f"{SMALL} -Xmn32m", "deep-threads"),
    "serial_by_default": Pair(
        "17:default", f"-XX:ActiveProcessorCount=1 {heap('2g')}", "Churn 3000mb 1 400", "-XX:+UseG1GC"
    ),
    "string_deduplication": Pair(
        "11:g1", f"{heap('1g')} -XX:+UseStringDeduplication", "Situations many-strings", "-XX:-UseStringDeduplication"
    ),
    "string_table": in_the_code("17:g1", heap("1g"), "interning"),
    # A heap in a file, of which the limit lets only a part stay in memory, is paged as a swapped one is.
    "swapping": Pair(
        "17:serial",
        "-Xms500m -Xmx500m -Xmn30m -XX:PretenureSizeThreshold=512k -XX:AllocateHeapAt=.",
        "Situations cold-data",
        memory_limit_mb=150,
    ),
    "time_to_safepoint": Pair(
        "17:serial", "-Xmx64m", "SlowSafepoint", "-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000"
    ),
    "too_many_gc_threads": Pair(
        "17:g1",
        f"{SMALL} -XX:ParallelGCThreads=64 -XX:-UseDynamicNumberOfGCThreads",
        "Churn 2000mb 2 8",
        "-XX:ParallelGCThreads=2",
    ),
    "worker_imbalance": Pair("17:g1", heap("512m"), "LongList", twin_program="Churn 1s 1 32"),
    "young_too_large": Pair(
        "17:g1", f"{heap('5g')} -Xmn2500m", "Churn 9500mb 1 900", "-XX:NewSize=150m", "Churn 2500mb 1 900"
    ),
    "young_too_small": Pair("17:parallel", f"{SMALL} -Xmn1m", "Turnover 0 0 500", "-Xmn80m"),
}


def record(pair: Pair, is_twin: bool, command: list[str], folder: Path) -> bytes:
    with cpu_limit(0 if is_twin else pair.cpu_limit) as slowed, memory_limit(pair.memory_limit_mb) as bounded:
        with subprocess.Popen([*slowed, *bounded, *command], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as jvm:
            with subprocess.Popen([GCMETER, "record", folder, str(jvm.pid)]):
                # A program that waits for its input ends when that does.
                with contextlib.suppress(subprocess.TimeoutExpired):
                    jvm.wait(30)
                jvm.communicate()
    [recording] = folder.glob("*.jfr")
    return recording.read_bytes()


def log(pair: Pair, is_twin: bool, command: list[str], folder: Path) -> bytes:
    options = ["-Xlog:gc*,gc+phases=debug,safepoint:file=gc.log::filecount=0"]
    if pair.on.startswith("8:"):
        options = ["-Xloggc:gc.log", "-XX:+PrintGCDetails", "-XX:+PrintGCApplicationStoppedTime"]
    with busy_cpu(0 if is_twin else pair.busy_processes) as pinned, memory_limit(
        0 if is_twin else pair.memory_limit_mb
    ) as bounded:
        command = [*pinned, *bounded, command[0], *options, *command[1:]]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            hurry = threading.Event()
            reader = threading.Thread(target=drain, args=(child.stdout, pair.slow_output, hurry))
            reader.start()
            child.wait()
            hurry.set()
            reader.join()
    return (folder / "gc.log").read_bytes()


def record_python(is_twin: bool, folder: Path) -> bytes:
    """Only CPython has `long_lived_objects`."""
    job = f"import gcmeter, runpy; gcmeter.start('gc.jfr'); runpy.run_path('{ROOT}/workloads/catalogue.py')"
    module = {"PYTHONPATH": str(Path(GCMETER).parents[1] / "lib/python3/dist-packages")}
    command = [sys.executable, "-c", job, "collect", "gc.freeze()" if is_twin else ""]
    subprocess.run(command, cwd=folder, env=os.environ | module, check=True)
    return (folder / "gc.jfr").read_bytes()


def capture(code: str, is_twin: bool, jdks: Any, classes: str) -> tuple[str, bytes]:
    """The file's extension and its content."""
    with tempfile.TemporaryDirectory() as folder:
        if code not in PAIRS:
            return "jfr", record_python(is_twin, Path(folder))
        pair = PAIRS[code]
        release, collector = pair.on.split(":")
        chosen = [] if collector == "default" else jdks.COLLECTORS[collector][2]
        rest = f"{pair.cure} {pair.twin_program or pair.program}" if is_twin else pair.program
        command = [jdks.find(int(release)).tool("java"), *chosen, "-cp", classes, *f"{pair.options} {rest}".split()]
        if pair.is_recorded:
            return "jfr", record(pair, is_twin, command, Path(folder))
        return "log", log(pair, is_twin, command, Path(folder))


def main() -> None:
    sys.path.append(str(ROOT / "tests/e2e"))
    jdks: Any = __import__("jdks")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="of the codes to capture")
    pattern = parser.parse_args().pattern
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        jdks.compile_java(list(ROOT.glob("workloads/*.java")), folder)
        for code in filter(re.compile(pattern).search, [*PAIRS, "long_lived_objects"]):
            for name, is_twin in ((code, False), (f"{code}.twin", True)):
                extension, content = capture(code, is_twin, jdks, folder)
                (FOLDER / f"{name}.{extension}.xz").write_bytes(lzma.compress(content))
                print(f"{name}: {len(content):,} bytes", flush=True)


if __name__ == "__main__":
    main()
