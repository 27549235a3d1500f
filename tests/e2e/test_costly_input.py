"""Input that could cost far more than it is worth ends in a result or a refusal, in 2 GB of address space."""

import gzip
import json
import resource

import pytest

from harness import GCMETER, ROOT, execute, need_tool, sample, warnings

pytestmark = pytest.mark.release_only
PAUSE = b"[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 50M->10M(256M) 900.000ms\n"


def read(tmp_path, content, limit=2 << 30):
    (tmp_path / "input").write_bytes(content)
    command = [need_tool("prlimit"), f"--as={limit}", GCMETER, "report", tmp_path / "input", "--json", "-"]
    return execute(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))


def test_thousands_of_runs(tmp_path):
    log = sample("jdk25-g1-workers.log")
    one = log[: log.rfind(b"\n", 0, log.index(b"GC(1)")) + 1]
    single, many = (json.loads(read(tmp_path, one * count, 256 << 20).stdout) for count in (1, 1500))
    assert len(many["runs"]) == 1500 and "runs_abridged" in warnings(many)
    assert {tuple(row["path"]): row["count"] for row in many["phases"]} == {
        tuple(row["path"]): 1500 * row["count"] for row in single["phases"]
    }


def test_a_profile_with_a_huge_unknown_field(tmp_path):
    saved = (ROOT / "tests/data/formats/profile-1.json").read_bytes().rstrip()
    result = read(tmp_path, saved[:-1] + b',"later":[' + b"0," * 50_000_000 + b"0]}")
    assert json.loads(result.stdout)["pauses"] == json.loads(saved)["pauses"]


def test_a_long_line_of_decorators(tmp_path):
    assert json.loads(read(tmp_path, b"[1.0s]" * 2_000_000 + b"\n" + PAUSE).stdout)["pauses"]["count"] == 1


def test_gigabytes_of_newlines(tmp_path):
    result = read(tmp_path, gzip.compress(b"\n" * (64 << 20)) * 100)
    assert result.returncode == 2 and "limit" in result.stderr


def test_thousands_of_phases_in_one_pause(tmp_path):
    letters = str.maketrans("0123456789", "abcdefghij")
    rows = [f"[1.000s][info][gc,phases] GC(0)   Step {str(i).translate(letters)}: 0.1ms\n" for i in range(4900)]
    assert len(json.loads(read(tmp_path, "".join(rows).encode() + PAUSE).stdout)["phases"]) == 4901


@pytest.mark.parametrize("size", range(2, 11))
def test_a_gzip_that_is_cut_in_its_header(tmp_path, size):
    result = read(tmp_path, gzip.compress(PAUSE)[:size])
    assert result.returncode == 2 and "cut" in result.stderr


@pytest.mark.parametrize("times, status", [(4, 0), (5, 2), (12, 2)])
def test_the_limit_on_compression_within_compression(tmp_path, times, status):
    content = PAUSE
    for _ in range(times):
        content = gzip.compress(content)
    assert read(tmp_path, content).returncode == status
