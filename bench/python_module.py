#!/usr/bin/python3
"""Measures the time that the Python module adds to a job with 1,000 collections a second, and fails above 1%."""

import gc
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "build/release/lib/python3/dist-packages"))
gcmeter = __import__("gcmeter")
TARGET = 0.01


def share_in_collections() -> float:
    """Of half a second of work, with a collection after each millisecond. All that the module does is inside them."""
    inside = 0.0
    for _ in range(500):
        end = time.perf_counter() + 0.001
        while (began := time.perf_counter()) < end:
            sorted(range(200), key=str)
        gc.collect(0)
        inside += time.perf_counter() - began
    return inside / 0.5


def main() -> int:
    gc.disable()
    differences = []
    for _ in range(9):
        plain = share_in_collections()
        gcmeter.start()
        differences.append(share_in_collections() - plain)
        gcmeter.stop()
    added = statistics.median(differences)
    print(f"added time {added:.2%}, target {TARGET:.0%}: {'met' if added <= TARGET else 'MISSED'}")
    return int(added > TARGET)


if __name__ == "__main__":
    sys.exit(main())
