"""The JDKs that the tests and benchmarks can use, and the collectors of each."""

import functools
import glob
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

# Name: (the profile's collector, its generational field, options)
COLLECTORS = {
    "serial": ("serial", True, ["-XX:+UseSerialGC"]),
    "parallel": ("parallel", True, ["-XX:+UseParallelGC"]),
    "cms": ("cms", True, ["-XX:+UseConcMarkSweepGC"]),
    "g1": ("g1", True, ["-XX:+UseG1GC"]),
    "zgc": ("zgc", False, ["-XX:+UnlockExperimentalVMOptions", "-XX:+UseZGC"]),
    "zgen": ("zgc", True, ["-XX:+UseZGC", "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+ZGenerational"]),
    "shenandoah": ("shenandoah", False, ["-XX:+UseShenandoahGC"]),
    "genshen": ("shenandoah", True, ["-XX:+UseShenandoahGC", "-XX:ShenandoahGCMode=generational"]),
    "epsilon": ("epsilon", False, ["-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC"]),
}
RELEASES = {
    8: "serial parallel cms g1",
    11: "serial parallel cms g1 zgc epsilon",
    17: "serial parallel g1 zgc shenandoah epsilon",
    21: "serial parallel g1 zgc zgen shenandoah epsilon",
    25: "serial parallel g1 zgen shenandoah genshen epsilon",
}
MATRIX = [(release, name) for release, names in RELEASES.items() for name in names.split()]


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str

    @property
    def release(self):
        return int(re.match(r"(?:1\.)?(\d+)", self.version)[1])

    @property
    def names_threads(self):
        return self.version != "1.8.0_192"

    def tool(self, name):
        return str(self.home / "bin" / name)

    @functools.cache
    def has(self, collector):
        command = [self.tool("java"), "-Xmx128m", *COLLECTORS[collector][2], "-version"]
        return subprocess.run(command, capture_output=True).returncode == 0


@functools.cache
def installed():
    """Those that GCMETER_TEST_JDKS names, separated by colons or spaces, and then the system's."""
    named = [home for home in re.split(r"[:\s]", os.environ.get("GCMETER_TEST_JDKS", "")) if home]
    for home in named:
        if not Path(home, "bin/javac").exists():
            raise RuntimeError(f"GCMETER_TEST_JDKS names {home}, which has no bin/javac")
    homes = [*named, os.environ.get("JAVA_HOME", "/usr"), *sorted(glob.glob("/usr/lib/jvm/*"))]
    compilers = (Path(home, "bin/javac").resolve() for home in homes)
    found = []
    for home in dict.fromkeys(javac.parents[1] for javac in compilers if javac.exists()):
        banner = subprocess.run([home / "bin/java", "-Xmx32m", "-version"], capture_output=True, text=True).stderr
        if "OpenJ9" not in banner and (version := re.search(r'version "([^"]+)"', banner)):
            found.append(Jdk(home, version[1]))
    return found


def find(release=None, names_threads=True):
    """A JDK of that release, or else None. With no release, 17 is preferred, and any from 11 on will do."""
    fitting = [jdk for jdk in installed() if jdk.names_threads == names_threads]
    if release:
        return next((jdk for jdk in fitting if jdk.release == release), None)
    return min((jdk for jdk in fitting if jdk.release >= 11), key=lambda jdk: jdk.release != 17, default=None)


def compile_java(sources, destination):
    """Class files that every JDK can run."""
    jdk = installed()[0]
    target = ["--release", "8"] if jdk.release > 8 else []
    subprocess.run(
        [jdk.tool("javac"), "-Xlint:all,-options", "-Werror", *target, "-d", destination, *sources], check=True
    )
