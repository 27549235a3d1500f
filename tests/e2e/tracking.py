"""A JVM's resident memory by its own native memory tracking and the kernel, read without gcmeter."""

import array
import re
import subprocess
from pathlib import Path

OPTION = "-XX:NativeMemoryTracking=detail"
PAGE = 4096
RESERVED = re.compile(r"^\[0x(\w+) - 0x(\w+)\] reserved (?:and committed )?\S+ for (.+?) from", re.MULTILINE)
PARTS = {
    "Java Heap": "heap",
    "Class": "metaspace",
    "Metaspace": "metaspace",
    "Code": "code_cache",
    "Thread Stack": "stacks",
}


def status(pid):
    """The sizes that the kernel gives, in bytes."""
    text = Path(f"/proc/{pid}/status").read_text()
    return {name: int(kib) << 10 for name, kib in re.findall(r"^(\w+):\s+(\d+) kB", text, re.MULTILINE)}


def heap_file(pid):
    """The size of the file in which ZGC keeps its heap, or 0."""
    for link in Path(f"/proc/{pid}/fd").iterdir():
        if "memfd:java_heap" in str(link.readlink()):
            return link.stat().st_blocks * 512
    return 0


def resident(pid):
    """With ZGC's heap counted once."""
    sizes = status(pid)
    return sizes["RssAnon"] + sizes["RssFile"] + (heap_file(pid) or sizes["RssShmem"])


def tracked_parts(jdk, pid):
    """The bytes of anonymous pages that are resident in each kind of range."""
    detail = subprocess.check_output([jdk.tool("jcmd"), str(pid), "VM.native_memory", "detail"], text=True)
    zgc = heap_file(pid)
    parts = dict.fromkeys(PARTS.values(), 0) | {"heap": zgc}
    with open(f"/proc/{pid}/pagemap", "rb", buffering=0) as pagemap:
        for begin, end, kind in RESERVED.findall(detail):
            if kind not in PARTS or (zgc and kind == "Java Heap"):
                continue
            first, last = int(begin, 16) // PAGE, int(end, 16) // PAGE
            pagemap.seek(8 * first)
            entries = array.array("Q", pagemap.read(8 * (last - first)))
            # Present, not a file's, and not the page of zeros.
            parts[PARTS[kind]] += PAGE * sum(entry >> 56 & 0xA1 == 0x81 for entry in entries if entry)
    return parts


def differences(jdk, pid, read_memory):
    """For each part and for the total, gcmeter's figure and the reference. The first attach makes a thread."""
    reference = tracked_parts(jdk, pid)
    memory = read_memory(pid)
    ours = {part["name"]: part["bytes"] for part in memory["parts"]}
    pairs = {name: (ours.get(name, 0), size) for name, size in reference.items()}
    return pairs | {"total": (memory["resident_bytes"], resident(pid))}
