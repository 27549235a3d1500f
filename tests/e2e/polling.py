"""Holds what polling finds against the JVM's own log. The tests and the benchmark share it."""

import csv
import json
import subprocess

LATE_THREAD = {"name": "spinner-with-a-long-name-\u00e9", "method": "Steady.spin"}


def log_options(release):
    if release == 8:
        return ["-Xloggc:gc.log", "-XX:+PrintGCDetails", "-XX:+PrintGCApplicationStoppedTime"]
    return ["-Xlog:gc*,safepoint:file=gc.log:time,uptime,tags"]


def measure(gcmeter, command, release, folder):
    """The profile and the pauses of one run: as polled, and as logged."""
    subprocess.run(
        [gcmeter, "run", "--no-log", "--json", "polled.json", "--csv", "polled.csv", "--"]
        + [command[0], *log_options(release), *command[1:]],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    outputs = ["--json", "logged.json", "--csv", "logged.csv"]
    subprocess.run([gcmeter, "report", "gc.log", *outputs], cwd=folder, check=True, capture_output=True)
    results = []
    for name in ("polled", "logged"):
        with (folder / f"{name}.csv").open() as file:
            pauses = [row for row in csv.DictReader(file) if row["kind"] == "pause"]
        results.append((json.loads((folder / f"{name}.json").read_text()), pauses))
    return results
