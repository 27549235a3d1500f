#!/usr/bin/python3
"""Runs bench-scope, prints the median cost of each scope against the floor, and fails if a target is missed."""

import json
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build/release/bin/bench-scope"
OPTIONS = ["format=json", "repetitions=9", "min_time=0.1", "enable_random_interleaving=true"]


def main() -> int:
    results = json.loads(subprocess.check_output([PROGRAM, *(f"--benchmark_{option}" for option in OPTIONS)]))
    costs: dict[str, float] = {}
    for result in results["benchmarks"]:
        if result.get("error_occurred"):
            sys.exit(f"{result['name']}: {result['error_message']}")
        if result.get("aggregate_name") == "median":
            costs[result["name"].removesuffix("_median").split("/")[0]] = result[
                "real_time" if "manual_time" in result["name"] else "cpu_time"
            ]
    floor = costs["floor"]
    targets = {"worker_scope": 1.1 * floor, "two_workers": 1.1 * floor, "switched_off": 2.0}
    for name, cost in sorted(costs.items(), key=lambda item: item[1]):
        verdict = (
            f"target {targets[name]:.1f} ns: {'met' if cost <= targets[name] else 'MISSED'}" if name in targets else ""
        )
        print(f"{name:<20} {cost:10.1f} ns {cost / floor:9.2f} x floor  {verdict}")
    return int(any(costs[name] > target for name, target in targets.items()))


if __name__ == "__main__":
    sys.exit(main())
