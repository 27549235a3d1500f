"""What the kernel says that the host did to a run, to hold the findings about the host against."""

import resource
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TICK_NS = 10_000_000


class Host:
    """Counts from now on. Any machine that is shared plants faults of its own beside those of a test."""

    def __init__(self) -> None:
        self.before = self.counts()

    @staticmethod
    def counts() -> dict[str, float]:
        user, nice, system, _, _, irq, softirq, steal = map(int, Path("/proc/stat").read_text().split()[1:9])
        busy = TICK_NS * (user + nice + system + irq + softirq + steal)
        # Without the kernel's count of waits, the bound is that a thread waits only while a CPU is busy.
        pressure = Path("/proc/pressure/cpu")
        waited = 1000 * int(pressure.read_text().split("total=")[1].split()[0]) if pressure.exists() else busy
        in_kernel = 1e9 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_stime
        return {"busy": busy, "stolen": TICK_NS * steal, "waited": waited, "in_kernel": in_kernel}

    def since(self, what: str) -> float:
        return self.counts()[what] - self.before[what]

    def stolen_share(self) -> float:
        """Of the time that the CPUs had work."""
        return self.since("stolen") / max(self.since("busy"), 1)

    def explains(self, finding: dict[str, Any]) -> bool:
        """Whether the finding is about the host, and the kernel counted about as much time as it claims."""
        lacked_a_cpu = self.since("waited") + self.since("stolen")
        counted = {"cpu_starved": lacked_a_cpu, "kernel_time": self.since("in_kernel")}
        # A log cannot tell a thread that lost its CPU from one that was slow to stop, to write or to share its work.
        if finding["code"] in ("time_to_safepoint", "log_io", "worker_imbalance"):
            return lacked_a_cpu >= 0.25 * self.since("busy") and bool(finding["cost_ns"] <= lacked_a_cpu / 4)
        return finding["code"] in counted and bool(finding["cost_ns"] <= 1.25 * counted[finding["code"]])

    def others(self, findings: list[dict[str, Any]], planted: str) -> Iterator[dict[str, Any]]:
        """The findings that the host does not explain. `planted` are the codes to keep anyhow, joined by bars."""
        return (each for each in findings if each["code"] in planted.split("|") or not self.explains(each))
