"""Runs gcmeter as a user would, and checks every profile that it writes."""

import functools
import gzip
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import jsonschema
import pytest

import jdks

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GCMETER_BUILD", ROOT / "build/release")).resolve()
GCMETER = str(BUILD / "bin/gcmeter")
THREADS = str(BUILD / "tests/threads")
FROM_OUTSIDE = [str(BUILD / "tests/no-memory-reading"), GCMETER]
MS = 1_000_000
PATIENCE = 120


def need_jdk(release=None, collector=None, names_threads=True):
    jdk = jdks.find(release, names_threads)
    if not jdk:
        pytest.skip(f"needs JDK {release or '11 or later'}{'' if names_threads else 'u192'}; see GCMETER_TEST_JDKS")
    if collector and not jdk.has(collector):
        pytest.skip(f"JDK {jdk.version} was built without {collector}")
    return jdk


def need_tool(name):
    return shutil.which(name) or pytest.skip(f"needs {name}")


def need_root():
    if os.geteuid() != 0:
        pytest.skip("needs root, to act as other users")


def unshare(*options):
    """The start of a command that runs in new namespaces, and dies with its parent."""
    prefix = [need_tool("unshare"), *([] if os.geteuid() == 0 else ["--map-root-user"]), "--kill-child", *options]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs permission to make namespaces")
    return prefix


def in_container(command):
    """A JVM with pids and a /tmp of its own, into which its class path is copied."""
    classes = command[command.index("-cp") + 1]
    inside = [word if word != classes else "/proc/self/cwd" for word in command]
    script = (
        f'cd "{classes}" && mount -t tmpfs none /tmp && mkdir /tmp/in && cp *.class /tmp/in && cd /tmp/in && exec "$@"'
    )
    return [*unshare("--pid", "--fork", "--mount", "--mount-proc"), "sh", "-c", script, "-", *inside]


def as_user(uid):
    need_root()
    return [need_tool("setpriv"), f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result


@functools.cache
def validator():
    """The published schema, made to refuse the properties that it does not describe."""
    schema = json.loads((ROOT / "schema/profile.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    schema["properties"] |= schema["$defs"]["figures"]["properties"]
    schema["properties"]["runs"]["items"] |= schema["$defs"]["figures"]

    def close(node):
        if isinstance(node, dict):
            if "properties" in node and "type" in node:
                node["additionalProperties"] = False
            for child in node.values():
                close(child)

    close(schema)
    return jsonschema.Draft202012Validator(schema)


def parse_profile(text):
    profile = json.loads(text)
    validator().validate(profile)
    for run in [profile, *profile["runs"]]:
        if costs := run.get("costs"):
            for axis in ("by_reason", "by_work"):
                assert sum(row["ns"] for row in costs[axis]) == costs["stopped_ns"]
            assert costs["stopped_ns"] >= ((run["pauses"] or {}).get("total_ns") or 0)
        assert (run["verdict"]["state"] == "unwell") == bool(run["findings"])
        if memory := run.get("memory"):
            assert sum(part["bytes"] for part in memory["parts"]) == (memory["resident_bytes"] or 0)
        if cpu := run["cpu"]:
            assert sum(group["cpu_ns"] for group in cpu["groups"]) == cpu["process_ns"]
            assert cpu["gc_ns"] in (None, sum(group["cpu_ns"] for group in cpu["groups"] if group["gc"]))
    if profile["runs"] and profile["cpu"]:
        assert profile["cpu"]["process_ns"] == sum(run["cpu"]["process_ns"] for run in profile["runs"])
    return profile


def groups(profile):
    return {group["name"]: group for group in profile["cpu"]["groups"]}


def warnings(profile):
    return {warning["code"]: warning["message"] for warning in profile["warnings"]}


def execute(command, **options):
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "timeout": PATIENCE, **options}
    return subprocess.run([str(word) for word in command], **options)


def output_of(command, **options):
    result = execute(command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def gcmeter(*arguments, **options):
    return execute([GCMETER, *arguments], **options)


def stat(pid, *arguments, program=(GCMETER,)):
    return parse_profile(output_of([*program, "stat", pid, "--json", "-", *arguments]))


def report(*arguments, **options):
    result = gcmeter("report", *arguments, "--json", "-", **options)
    assert result.returncode == 0, result.stderr
    return parse_profile(result.stdout)


def as_released_first(profile):
    """Without the fields by which a reader knows that a profile needs no migration."""
    old = {key: value for key, value in profile.items() if key not in ("verdict", "costs")}
    return old | ({"runs": list(map(as_released_first, old["runs"]))} if "runs" in old else {})


def codes(profile):
    return [finding["code"] for finding in profile["findings"]]


def account(profile, axis):
    """The share of the stopped time that each row has."""
    costs = profile["costs"]
    return {row["name"]: row["ns"] / costs["stopped_ns"] for row in costs[axis]}


def phases(profile):
    return {tuple(phase["path"]): phase for phase in profile["phases"]}


def private_logs(pid):
    """The files of gcmeter's log of that JVM."""
    pattern = f"gcmeter-logs-*/gcmeter-log-*-{pid}.log*"
    return [path for folder in ("/dev/shm", "/tmp") for path in Path(folder).glob(pattern)]


def sample(name):
    """The bytes of a log or recording in tests/data."""
    [path] = ROOT.glob(f"tests/data/*/{name}.gz")
    return gzip.decompress(path.read_bytes())


def run(command, *arguments, program=(GCMETER,), **options):
    """The finished process, with its profile attached."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "profile.json")
        result = execute([*program, "run", "--json", path, *arguments, "--", *command], **options)
        assert path.exists(), result.stderr
        result.profile = parse_profile(path.read_text())
    return result


class Child(subprocess.Popen):
    """A process that prints "ready", takes commands a line at a time, and is killed at the end of its block."""

    def __init__(self, command, ready=True, **options):
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, **options}
        super().__init__([str(word) for word in command], start_new_session=True, **options)
        if ready:
            self.await_ready()

    def await_ready(self):
        assert "ready\n" in self.stdout, f"{self.args} ended early"

    def send(self, line):
        print(line, file=self.stdin, flush=True)

    def do(self, line):
        self.send(line)
        self.await_ready()

    def __exit__(self, *error):
        if self.returncode is None:
            os.killpg(self.pid, signal.SIGKILL)
        super().__exit__(*error)
