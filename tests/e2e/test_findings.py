"""Every finding has a file from a real JVM, and a healthy twin. bench/capture_findings.py wrote them."""

import re

import pytest

from harness import ROOT, account, codes, output_of, report

FOLDER = ROOT / "tests/data/findings"
CODES = re.findall(r"^## `(\w+)`", (ROOT / "docs/reference/findings.md").read_text(), re.M)
# A dump has the paths and the environment of its machine, so test_heap_dumps.py takes its own.
CODES.remove("heap_holder")
# This one is about the user's goal, and not about anything in the file.
GOALS = {"goal_missed": ["--goal", "full_collections=1"]}
STAND_INS = {"goal_missed": "explicit_gc"}

# To have these, the JVM needed a heap that is larger than its memory, and that risk comes first.
AFTER_THE_LIMIT = {"compressed_oops_lost", "swapping"}


def read(code, twin=""):
    [path] = FOLDER.glob(f"{STAND_INS.get(code, code)}{twin}.[lj]*")
    return report(path, *GOALS.get(code, []))


@pytest.mark.parametrize("code", CODES)
def test_a_real_fault_is_named_first(code):
    profile = read(code)
    assert codes(profile)[-1 if code in STAND_INS else int(code in AFTER_THE_LIMIT)] == code
    finding = profile["findings"][0]
    assert profile["verdict"]["text"].startswith(finding["title"])
    assert finding["remedy"] and "?" not in finding["evidence"] + finding["remedy"]
    assert finding["cost_ns"] <= profile["wall_ns"]


@pytest.mark.parametrize("code", CODES)
def test_its_healthy_twin_has_no_finding(code):
    assert codes(read(code, ".twin")) == []


@pytest.mark.parametrize(
    "code, axis, row",
    [
        ("reference_processing", "by_work", "references"),
        ("root_scanning", "by_work", "roots"),
        ("time_to_safepoint", "by_work", "reaching"),
        ("worker_imbalance", "by_work", "idle_workers"),
        ("other_operation", "by_reason", "not_gc"),
        ("explicit_gc", "by_reason", "requested"),
        ("metaspace_growth", "by_reason", "metadata"),
    ],
)
def test_a_findings_cost_is_its_row_of_the_account(code, axis, row):
    profile = read(code)
    share = profile["findings"][0]["cost_ns"] / profile["costs"]["stopped_ns"]
    assert share > 0.25 and share == pytest.approx(account(profile, axis)[row], rel=0.02)


def test_gc_locker_is_not_charged_with_collections_that_were_due():
    profile = read("gc_locker")
    assert profile["findings"][0]["cost_ns"] < profile["pauses"]["total_ns"] / 10


def test_stalls_cost_the_time_that_they_cover():
    profile = read("allocation_stalls")
    assert profile["findings"][0]["cost_ns"] == profile["stalls"]["covered_ns"] <= profile["stalls"]["total_ns"]


def test_an_old_generation_that_is_too_small_gets_a_smaller_young_one():
    assert read("full_collections")["findings"][0]["options"] == ["-Xmn128m"]


@pytest.mark.parametrize("collector", ["g1", "serial", "parallel"])
def test_a_log_of_a_fixed_young_generation_is_not_told_to_start_larger(java, tmp_path, collector):
    options = ["-Xms128m", "-Xmx2g", "-Xmn4m", "-Xlog:gc*:file=gc.log::filecount=0"]
    output_of(java(*options, "Churn", "2s", "1", "1", collector=collector), cwd=tmp_path)
    found = codes(report(tmp_path / "gc.log"))
    assert "young_too_small" in found and "heap_growth" not in found
