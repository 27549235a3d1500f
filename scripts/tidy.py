#!/usr/bin/python3
"""Runs clang-tidy on the files of a build, except those that it has passed before with the same content.

usage: scripts/tidy.py BUILD [PART-OF-A-PATH]
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gcmeter/tidy")
# Releases before 22 run every check on the system headers too, which takes nearly three times as long.
TIDY = "clang-tidy-22"
# The budget of the analyzer's shallow mode. Its default is spent inside fmt and ranges, and nearly doubles the time.
ANALYZER = [f"--extra-arg={word}" for word in "-Xclang -analyzer-config -Xclang max-nodes=75000".split()]


def fingerprint(entry: dict[str, str], settings: bytes) -> str:
    """Covers the flags and every file that is included, but not where the checkout is."""
    words = shlex.split(entry["command"])
    del words[words.index("-o") : words.index("-o") + 2]
    rule = subprocess.run([*words, "-M"], cwd=entry["directory"], stdout=subprocess.PIPE, text=True, check=True).stdout
    digest = hashlib.sha256(settings + " ".join(words).replace(str(ROOT), "").encode())
    for name in shlex.split(rule.replace("\\\n", ""))[1:]:
        digest.update(Path(entry["directory"], name).read_bytes())
    return digest.hexdigest()


def passes(entry: dict[str, str], build: Path) -> bool:
    command = [TIDY, "-p", str(build), "--quiet", entry["file"]]
    if re.search(r"UnifiedSource/\w+-tests/", entry["file"]):
        command.append(f"--config-file={ROOT}/tests/.clang-tidy")
    settings = subprocess.check_output([TIDY, "--version"]).splitlines()[0] + " ".join(ANALYZER).encode()
    mark = PASSED / fingerprint(entry, settings + subprocess.check_output([*command, "--dump-config"]))
    if mark.exists():
        return True
    only_for_gcc = [f"--removed-arg={word}" for word in re.findall(r"-mmem\w+-strategy=\S+", entry["command"])]
    result = subprocess.run([*command, *ANALYZER, *only_for_gcc], capture_output=True, text=True)
    if result.returncode == 0:
        mark.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def is_generated(file: str, build: Path) -> bool:
    return str(build) in file and "UnifiedSource" not in file


def main(build: Path, part: str = "") -> int:
    entries = json.loads((build / "compile_commands.json").read_text())
    own = {
        entry["file"]: entry for entry in entries if part in entry["file"] and not is_generated(entry["file"], build)
    }
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda entry: passes(entry, build), own.values()))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return int(not results or not all(results))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), *sys.argv[2:]))
