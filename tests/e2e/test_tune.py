"""`gcmeter tune` on real JVMs. tests/unit/analysis/tune has the search itself, against simulated costs."""

import json
import os
import re
import shlex
import signal
import subprocess

import pytest

from harness import GCMETER, Child, gcmeter, run

pytestmark = pytest.mark.release_only
WORK = ["Churn", "200mb", "1", "12"]


@pytest.mark.alone
def test_the_recommended_options_override_the_users_and_take_effect(java, tmp_path, tab):
    given = java("-Xms1g", "-Xmx1g", "-Xmn800m", "-XX:+AlwaysPreTouch", collector="serial")
    files = ["--json", tmp_path / "tune.json", "--html", tmp_path / "tune.html"]
    result = gcmeter("tune", "--minimize", "memory", "--budget", "90s", *files, "--", *given, *WORK)
    assert result.returncode == 0 and "many times" in result.stderr, result.stdout + result.stderr
    tuning = json.loads((tmp_path / "tune.json").read_text())
    chosen = tuning["recommendation"]
    assert result.stdout.splitlines()[-1] == " ".join(chosen["options"])
    assert 12 << 20 < tuning["min_heap_bytes"] <= chosen["heap_bytes"] / 1.2 and chosen["confirmed"]
    applied = run([*given, *chosen["options"], *WORK])
    assert applied.returncode == 0 and applied.profile["peak_rss_bytes"] < chosen["container_bytes"] < 1 << 30
    tab.get((tmp_path / "tune.html").as_uri())
    assert tab.find_element("id", "verdict").text.startswith("Use ")
    assert tab.find_elements("css selector", "circle.marked")


def script(tmp_path, java, before="", after=""):
    path = tmp_path / "start.sh"
    program, *options = java(release=8, collector="parallel")
    path.write_text(f"#!/bin/sh\n{program} {shlex.join(options)} {before} {after} {' '.join(WORK)}\n")
    path.chmod(0o755)
    return path


def test_a_goal_that_nothing_meets_behind_a_script(java, tmp_path):
    command = ["JAVA_OPTS={options}", script(tmp_path, java, "$JAVA_OPTS")]
    result = gcmeter("tune", "--goal", "pause_max=1us", "--max-heap", "64m", "--json", "-", "--", *command)
    tuning = json.loads(result.stdout)
    assert (result.returncode, tuning["recommendation"]) == (1, None), result.stderr
    assert tuning["nearest"]["metrics"]["pause_max"]["worst"] > 1000
    assert max(trial["heap_bytes"] or 0 for trial in tuning["trials"]) <= 64 << 20


@pytest.mark.parametrize(
    "mark, before, after, reason",
    [
        ([], "", "", "Mark their place"),
        (["JAVA_OPTS={options}"], "", "", "not with the options"),
        (["JAVA_OPTS={options}"], "$JAVA_OPTS", "-Xms500m -Xmx500m", "did not take effect"),
        (["JAVA_OPTS={options}"], "$JAVA_OPTS", "-XX:+NoSuchOption", "fails as given"),
    ],
)
def test_what_tune_refuses(java, tmp_path, mark, before, after, reason):
    result = gcmeter("tune", "--", *mark, script(tmp_path, java, before, after))
    assert result.returncode == 2 and reason in result.stderr


def test_a_command_without_a_jvm_is_refused():
    result = gcmeter("tune", "--", "echo", "{options}")
    assert result.returncode == 2 and "started no JVM" in result.stderr


def first_trials(*command, **options):
    """What tune knows once it has found the smallest heap."""
    with Child([GCMETER, "tune", "--json", "-", "--", *command], False, stderr=subprocess.PIPE, **options) as tuning:
        assert any("Searching" in line for line in tuning.stderr)
        tuning.send_signal(signal.SIGTERM)
        known = json.loads(tuning.stdout.read())
        assert tuning.wait() == 128 + signal.SIGTERM
    return known


def test_a_signal_prints_what_is_known(java):
    known = first_trials(*java(*WORK))
    assert known["interrupted"] and known["recommendation"] is None and known["min_heap_bytes"]


def failures(tuning):
    return {trial["failure"] for trial in tuning["trials"]}


def test_the_users_options_stay_and_their_hooks_are_not_fired(java, tmp_path):
    hooks = ["-XX:OnOutOfMemoryError=touch fired", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:+CrashOnOutOfMemoryError"]
    command = java("-Xms300m", "-Xmx300m", "-XX:-UseGCOverheadLimit", *hooks, collector="serial")
    script = shlex.join(command) + " -XX:+PrintFlagsFinal {options} Churn 1mb 1 50 >>flags"
    assert "out of memory" in failures(first_trials("sh", "-c", script, cwd=tmp_path))
    assert os.listdir(tmp_path) == ["flags"]
    assert set(re.findall(r"UseGCOverheadLimit +:?= (\w+)", (tmp_path / "flags").read_text())) == {"false"}


def test_a_jvm_that_dies_behind_a_pipe_is_a_failure(java):
    """The JVM cannot start in a heap below its soft limit, and nothing of that is printed."""
    program = shlex.join(java(collector="serial"))
    tuning = first_trials(
        "sh", "-c", f"{program} {{options}} -XX:SoftMaxHeapSize=60m {' '.join(WORK)} 2>&1 | cat >/dev/null"
    )
    assert tuning["min_heap_bytes"] >= 60 << 20


def test_a_jvm_that_runs_out_behind_a_pipe_is_a_failure(java):
    program = shlex.join(java("-Xms256m", "-Xmx256m", collector="serial"))
    tuning = first_trials("sh", "-c", f"{program} {{options}} Churn 20mb 1 24 2>&1 | cat >/dev/null")
    assert tuning["min_heap_bytes"] > 20 << 20


def test_less_work_in_a_fixed_time_is_noticed(java):
    tuning = first_trials(*java("-Xms400m", "-Xmx400m", "Churn", "0.6s", "1", "24", collector="parallel"))
    assert any("allocated clearly less" in note for note in tuning["notes"])


def test_shenandoahs_pacing_counts_as_pauses(java):
    command = java("-Xmx64m", "Churn", "300mb", "2", "36", release=17, collector="shenandoah")
    with Child([GCMETER, "tune", "--json", "-", "--", *command], False, stderr=subprocess.PIPE) as tuning:
        assert any("Run 2," in line for line in tuning.stderr)
        tuning.send_signal(signal.SIGTERM)
        metrics = json.loads(tuning.stdout.read())["trials"][0]["metrics"]
    assert metrics["pause_total"] > metrics["stalled"] > 0 and metrics["pause_max"] >= min(metrics["stalled"], 10e6)


def test_nothing_unconfirmed_is_offered(java, tmp_path):
    """The command as given fails once the search has begun."""
    program = shlex.join(java(collector="serial"))
    script = (
        f'set -- {{options}}; case $* in *-Xms*) touch tried;; *) ! test -e tried || exit 7;; esac; {program} "$@" '
    )
    result = gcmeter("tune", "--max-heap", "16m", "--", "sh", "-c", script + "Churn 10mb 1 2", cwd=tmp_path)
    verdict = " ".join(result.stdout.split())
    assert result.returncode == 3 and "as given failed in a later run (exit status 7)" in verdict
    assert "budget" not in verdict and "-Xmx" not in verdict
