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


def seconds_for(collections: int, work: int) -> float:
    began = time.perf_counter()
    for _ in range(collections):
        sum(range(work))
        gc.collect(0)
    return time.perf_counter() - began


def main() -> int:
    gc.disable()
    work = round(100_000 * 0.1 / seconds_for(100, 100_000))
    ratios = []
    # Short turns, so that both sides meet the same machine. The module is past its first burst of flushes in each.
    for _ in range(100):
        plain = seconds_for(100, work)
        gcmeter.start()
        seconds_for(40, 0)
        ratios.append(seconds_for(100, work) / plain)
        gcmeter.stop()
    added = statistics.median(ratios) - 1
    print(f"added time {added:.2%}, target {TARGET:.0%}: {'met' if added <= TARGET else 'MISSED'}")
    return int(added > TARGET)


if __name__ == "__main__":
    sys.exit(main())
