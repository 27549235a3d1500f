"""What the kernel says about a process, read without gcmeter."""

import os
import signal
from collections import namedtuple
from pathlib import Path

from harness import wait_until

Thread = namedtuple("Thread", "name cpu run_queue")


def threads(pid):
    found = {}
    for task in Path(f"/proc/{pid}/task").iterdir():
        cpu, run_queue, _ = map(int, (task / "schedstat").read_text().split())
        found[int(task.name)] = Thread((task / "comm").read_text(errors="replace")[:-1], cpu, run_queue)
    return found


def state(pid):
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[0].decode()


def freeze(pid):
    """Stops a process, and returns its threads once their clocks stand still."""
    os.kill(pid, signal.SIGSTOP)
    wait_until(lambda: all_stopped(pid))
    return wait_until(lambda: (first := threads(pid)) == threads(pid) and first)


def all_stopped(pid):
    try:
        return all(state(tid) == "T" for tid in threads(pid))
    except (FileNotFoundError, ProcessLookupError):
        return False


def children(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def counter_file(pid):
    """The hsperfdata file that a process maps, as it sees it."""
    lines = Path(f"/proc/{pid}/maps").read_text().splitlines()
    return next(Path(line.split()[-1]) for line in lines if "/hsperfdata_" in line)


def awaits(pid, number):
    """Whether a process has the signal blocked, or is asleep in sigtimedwait, which unblocks it."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return (
        bool(int(status["SigBlk"], 16) >> (number - 1) & 1) or "sigtimedwait" in Path(f"/proc/{pid}/wchan").read_text()
    )


def has_open(pid, path):
    return any(os.path.realpath(link) == str(path) for link in Path(f"/proc/{pid}/fd").iterdir())
