"""`gcmeter check`."""

import json
import re
import shlex

import pytest

from harness import MS, ROOT, as_released_first, gcmeter, report, run, sample, warnings

PROFILE = ROOT / "tests/data/formats/profile-1.json"
STEADY = [98, 100, 102, 99, 101]


@pytest.fixture
def side(tmp_path):
    """Writes profiles with these wall times in ms."""

    def write(name, times, **fields):
        (tmp_path / name).mkdir()
        for i, time in enumerate(times):
            profile = json.loads(PROFILE.read_text()) | {"wall_ns": round(time * MS)} | fields
            (tmp_path / name / f"{i}.json").write_text(json.dumps(profile))
        return [f"--{name}", *sorted((tmp_path / name).iterdir())]

    return write


def within(budget, *files):
    return gcmeter("check", "--candidate", *files, "--max", budget)


def gate(*arguments):
    return gcmeter("check", *arguments, "--metric", "wall", "--max-increase", "20%")


@pytest.mark.parametrize(
    "times, status, words",
    [
        (STEADY, 0, "PASS +wall changed by [+-]0.0%"),
        ([time / 2 for time in STEADY], 0, "-50.0%"),
        ([time * 1.5 for time in STEADY], 1, r"FAIL +wall changed by \+50.0%"),
        ([90, 140, 100, 130, 105], 3, r"About \d+ runs a side"),
        ([time * 1.2 for time in STEADY], 3, "near the limit"),
        ([500], 3, "at least 3 runs"),
        ([500, 501], 3, "About 3 runs"),
    ],
)
def test_the_verdict_follows_the_interval(side, times, status, words):
    result = gate(*side("baseline", STEADY), *side("candidate", times))
    assert (result.returncode, result.stderr) == (status, "")
    assert re.search(words, result.stdout)


def test_a_folder_stands_for_its_files(side, tmp_path):
    from_files = gate(*side("baseline", STEADY), *side("candidate", STEADY)).stdout
    assert gate("--baseline", tmp_path / "baseline", "--candidate", tmp_path / "candidate").stdout == from_files


@pytest.mark.parametrize(
    "budgets, status",
    [
        (["wall=100ms"], 0),
        (["wall=99ms"], 1),
        (["wall=1s", "peak_rss=1MiB"], 1),
        (["peak_rss=1g", "gc_share=100%"], 0),
        (["pause_max=0"], 1),
        (["wall=1s", "stalled=1s"], 2),
        (["wall=100"], 2),
        (["peak_rss=100"], 2),
        (["gc_share=0.1"], 2),
        (["speed=1s"], 2),
    ],
)
def test_a_budget_works_on_one_run(side, budgets, status):
    arguments = [word for budget in budgets for word in ("--max", budget)]
    assert gcmeter("check", *side("candidate", [100]), *arguments).returncode == status


def test_a_broken_budget_outweighs_an_open_comparison(side):
    result = gate(*side("baseline", [100]), *side("candidate", [100, 300]), "--max", "wall=200ms")
    assert result.returncode == 1 and "Over it: 1 of 2" in result.stdout


def test_a_log_is_a_sample_and_a_metric_that_it_lacks_is_an_error(tmp_path):
    (tmp_path / "gc.log").write_bytes(sample("jdk25-g1.log"))
    for budget, status in [("pause_max=43ms", 0), ("pause_max=42ms", 1), ("gc_cpu=1h", 2)]:
        result = gcmeter("check", "--candidate", tmp_path / "gc.log", "--max", budget)
        assert result.returncode == status
    assert "gc.log has no gc_cpu" in result.stderr and result.stdout == ""


def test_a_run_that_failed_is_never_a_pass(side):
    result = gate(*side("baseline", STEADY), *side("candidate", STEADY, exit_status=1))
    assert result.returncode == 2 and "failed" in result.stderr


def test_a_side_of_unlike_runs_gets_a_warning(side):
    result = gate(*side("baseline", STEADY), *side("candidate", [2, 2, 2, 100, 100]))
    assert "candidate's wall varies 50-fold" in result.stderr and "geometric means" in result.stdout


def test_rotated_files_are_one_run_and_other_logs_are_not(tmp_path):
    log = sample("jdk25-g1.log")
    middle = log.rindex(b"\n", 0, log.index(b"GC(5)")) + 1
    (tmp_path / "gc.log.0").write_bytes(log[:middle])
    (tmp_path / "gc.log.1").write_bytes(log[middle:])
    (tmp_path / "gc.log").touch()
    whole = report(*tmp_path.iterdir())["pauses"]["total_ns"]
    assert all(report(tmp_path / name)["pauses"]["total_ns"] < whole - 1 for name in ("gc.log.0", "gc.log.1"))
    assert within(f"pause_total={whole - 1}ns", tmp_path).returncode == 1
    assert within(f"pause_total={whole}ns", tmp_path).returncode == 0
    (tmp_path / "other.log").write_bytes(sample("jdk11-serial.log"))
    worst = max(whole, report(tmp_path / "other.log")["pauses"]["total_ns"])
    assert within(f"pause_total={worst}ns", tmp_path).returncode == 0


def test_a_log_with_no_data_is_not_passed_over(tmp_path):
    (tmp_path / "1.log").write_bytes(sample("jdk25-g1.log"))
    (tmp_path / "2.log").touch()
    assert "no GC data in" in within("pause_max=1s", tmp_path).stderr


def test_a_run_that_failed_stays_failed_when_it_is_joined(side, tmp_path):
    [_, failed] = side("candidate", [100], exit_status=1)
    (tmp_path / "gc.log").write_bytes(sample("jdk11-serial.log"))
    gcmeter("report", failed, tmp_path / "gc.log", "--json", tmp_path / "joined.json")
    result = within("pause_max=1h", tmp_path / "joined.json")
    assert result.returncode == 2 and "status 1" in result.stderr


def test_a_run_that_timed_out_is_no_pass(tmp_path):
    gcmeter("compare", "-r", 1, "-w", 0, "--timeout", "100ms", "--save", tmp_path / "runs", "sleep 600")
    [saved] = (tmp_path / "runs").iterdir()
    assert "timed out" in within("wall=1h", saved.rename(tmp_path / "renamed.json")).stderr


def test_a_lower_bound_can_fail_but_not_pass(side):
    pauses = json.loads(PROFILE.read_text())["pauses"] | {"bound": "lower", "total_ns": 50 * MS}
    [_, path] = side("candidate", [100], pauses=pauses)
    assert within("pause_total=49ms", path).returncode == 1
    result = within("pause_total=51ms", path)
    assert result.returncode == 3 and "at least 50.0 ms" in result.stdout
    assert within("wall=1s", path).returncode == 0


@pytest.mark.parametrize(
    "cut, factor, status", [("candidate", 1, 3), ("candidate", 2, 1), ("baseline", 1, 0), ("baseline", 2, 3)]
)
def test_a_side_of_lower_bounds_decides_only_one_way(side, cut, factor, status):
    def pauses(name, total):
        bound = "lower" if name == cut else "exact"
        return json.loads(PROFILE.read_text())["pauses"] | {"bound": bound, "total_ns": total * MS}

    sides = side("baseline", STEADY, pauses=pauses("baseline", 50))
    sides += side("candidate", STEADY, pauses=pauses("candidate", 50 * factor))
    assert gcmeter("check", *sides, "--metric", "pause_total", "--max-increase", "20%").returncode == status


def test_copies_of_a_profile_are_one_run(side):
    result = gate(*side("baseline", STEADY), *side("candidate", [100] * 5))
    assert result.returncode == 3 and "1 run\n" in result.stdout


def test_only_the_latest_comparison_in_a_folder_counts(tmp_path):
    def save(folder, seconds):
        gcmeter("compare", "-r", 3, "-w", 0, "--save", tmp_path / folder, f"sleep {seconds}")

    save("runs", 0.5)
    save("runs", 0)
    result = within("wall=490ms", tmp_path / "runs")
    assert result.returncode == 0 and "3 of the runs" in result.stderr
    save("more", 0.5)
    assert "3 of 6 runs" in " ".join(within("wall=490ms", tmp_path / "runs", tmp_path / "more").stdout.split())


def test_configurations_are_not_pooled(tmp_path):
    gcmeter("compare", "-r", 3, "-w", 0, "--save", tmp_path, "true", "sleep 0.01")
    result = gate("--baseline", tmp_path, "--candidate", tmp_path)
    assert result.returncode == 2 and "mixes configurations" in result.stderr


def test_a_jvm_without_a_log_makes_the_longest_pause_a_bound(java, tmp_path):
    jvms = [java("-XX:-UsePerfData", "Churn", "300mb", "2", "16", release=release) for release in (8, 17)]
    script = "; ".join(map(shlex.join, jvms))
    profile = run(["sh", "-ec", script], "--log-children").profile
    unlogged, logged = profile["runs"]
    longest = logged["pauses"]["max_ns"]
    assert (profile["pauses"]["max_ns"], profile["pauses"]["bound"]) == (longest, "lower")
    for pauses in (profile["pauses"], profile["pauses"] | {"max_ns": None}):
        (tmp_path / "build.json").write_text(json.dumps(as_released_first(profile | {"pauses": pauses})))
        assert within(f"pause_max={longest - 1}ns", tmp_path / "build.json").returncode == 1
        result = within("pause_max=1h", tmp_path / "build.json")
        assert result.returncode == 3
    named = f"Churn (pid {unlogged['subject']['pid']})" in " ".join(result.stdout.split())
    assert named or "process_missed" in warnings(profile)


def test_sides_that_differ_get_warnings(side):
    subject = json.loads(PROFILE.read_text())["subject"] | {"version": "25.0.1"}
    other = side("candidate", STEADY, cpus=64, subject=subject, sources=[{"kind": "proc"}])
    result = gate(*side("baseline", STEADY), *other)
    assert result.returncode == 0
    assert re.findall(r"differ in (\w+)", result.stderr) == ["CPUs", "JDK", "logging"]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--baseline", PROFILE, "--metric", "wall"],
        ["--metric", "wall", "--max-increase", "20%"],
        ["--baseline", PROFILE, "--metric", "wall", "--max-increase", "20"],
    ],
)
def test_there_is_no_default_limit(arguments):
    assert gcmeter("check", "--candidate", PROFILE, *arguments).returncode == 2


def long_stop_log(tmp_path):
    """Three full collections in one safepoint at 5 s, and then short pauses."""
    lines = [
        f"[{4.94 + 0.03 * i:.3f}s][info][gc] GC({i}) Pause Full (Ergonomics) 99M->90M(100M) 28.000ms" for i in range(3)
    ]
    stop = '[{:.3f}s][info][safepoint] Safepoint "ParallelGCFailedAllocation", Reaching safepoint: 5 ns, Total: {} ns'
    lines.append(stop.format(5, 85_000_001))
    for i in range(3, 9):
        lines += [
            f"[{i + 7}.000s][info][gc] GC({i}) Pause Young (Allocation Failure) 60M->10M(100M) 2.000ms",
            stop.format(i + 7, 2_100_000 + i),
        ]
    path = tmp_path / "gc.log"
    path.write_text("[0.005s][info][gc] Using Parallel\n" + "\n".join(lines) + "\n")
    return path


@pytest.mark.parametrize(
    "rules, status, words",
    [
        (["--max", "pause_max=50ms"], 0, "But a stop took 85.0 ms"),
        (["--max", "stop_max=50ms"], 1, "stop_max is 85.0 ms"),
        (["--max", "stop_max=50ms", "--from", "6s"], 0, "stop_max is 2.10 ms"),
        (["--max", "full_collections=2"], 1, "full_collections is 3"),
        (["--max", "allocation_rate=10MiB/s", "--from", "6s"], 1, "50.0 MiB/s"),
        (["--forbid", "full_collections"], 1, "was found"),
        (["--forbid", "humongous"], 0, "was not found"),
        (["--forbid", "time_to_safepoint"], 0, "was not found"),
        (["--forbid", "cpu_throttled"], 3, "needs a process that gcmeter watched"),
        (["--forbid", "root_scanning"], 3, "needs the phases"),
        (["--forbid", "kernel_time"], 3, "needs the CPU time"),
        (["--forbid", "humungous"], 2, "not the code of a finding"),
    ],
)
def test_gates_on_stops_counts_and_findings(tmp_path, rules, status, words):
    files = ["--json", tmp_path / "check.json", "--markdown", tmp_path / "check.md"]
    result = gcmeter("check", "--candidate", long_stop_log(tmp_path), *rules, *files)
    assert result.returncode == status and words in " ".join((result.stdout + result.stderr).split())
    if status < 2:
        assert json.loads((tmp_path / "check.json").read_text())["verdict"] == ["pass", "fail"][status]
        assert ["**PASS**", "**FAIL**"][status] in (tmp_path / "check.md").read_text()


def test_a_pause_budget_that_is_kept_names_a_longer_stall(tmp_path):
    (tmp_path / "gc.log").write_text(
        "[0.005s][info][gc] Using The Z Garbage Collector\n"
        "[1.000s][info][gc,phases] GC(0) Pause Mark Start 0.010ms\n"
        "[1.500s][info][gc] Allocation Stall (main) 400.000ms\n"
    )
    for budget, is_named in [("50ms", True), ("1s", False)]:
        result = gcmeter("check", "--candidate", tmp_path / "gc.log", "--max", f"pause_max={budget}")
        assert result.returncode == 0 and ("a thread waited 400 ms for memory" in result.stdout) == is_named


def test_the_result_of_compare_is_named_for_what_it_is(tmp_path):
    saving = ["--json", tmp_path / "all.json", "--save", tmp_path / "runs", "-n", "quick", "-n", "slow"]
    assert gcmeter("compare", "-r", "4", "-w", "0", *saving, "sleep 0.02", "sleep 0.4").stdout.startswith(
        "Verdict: Take quick."
    )
    assert json.loads((tmp_path / "all.json").read_text())["recommendation"]["label"] == "quick"
    result = gcmeter("check", "--candidate", tmp_path / "all.json", "--max", "wall=1s")
    assert result.returncode == 2 and "compare --save" in result.stderr
    sides = ["--baseline", *tmp_path.glob("runs/01-quick-*"), "--candidate", *tmp_path.glob("runs/02-slow-*")]
    assert [gcmeter("check", *sides, "--metric", f"wall={limit}%").returncode for limit in (20, 99999)] == [1, 0]
