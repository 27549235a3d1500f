"""What gcmeter takes from the command line of a process, and what it leaves."""

import json
import os

import pytest

from harness import THREADS, Child, as_released_first, gcmeter, report, run, stat

VALUE = "-Dchild.opts=-Xmx4g -XX:+UseZGC -XX:MaxGCPauseMillis=5"
OPTIONS = ["-Xmx128m", "-XX:+UseG1GC"]


@pytest.mark.parametrize("place", ["argument", "variable", "file"])
def test_the_words_of_a_value_are_not_options(java, tmp_path, place):
    (tmp_path / "options").write_text(f'"{VALUE}"')
    given = {"argument": [VALUE, "-Xms64m"], "variable": [], "file": [f"@{tmp_path}/options"]}[place]
    variables = os.environ | ({"JAVA_TOOL_OPTIONS": f"'{VALUE}'"} if place == "variable" else {})
    expected = OPTIONS + given[1:]
    command = java(f"-XX:PerfDataSaveFile={tmp_path}/counters", *given, "Scripted")
    assert run(command, input="gc\nspin idle\n", env=variables).profile["subject"]["options"] == expected
    with Child(command, env=variables) as jvm:
        assert stat(jvm.pid)["subject"]["options"] == expected
    assert set(OPTIONS) <= set(report(tmp_path / "counters")["subject"]["options"]) <= set(expected)


def test_options_after_an_ordinary_value_in_a_file_are_kept(java, tmp_path):
    (tmp_path / "options").write_text("-Dname=value -XX:MaxGCPauseMillis=50 -Xmx256m")
    with Child(java(f"@{tmp_path}/options", "Scripted")) as jvm:
        assert stat(jvm.pid)["subject"]["options"] == [*OPTIONS, "-XX:MaxGCPauseMillis=50", "-Xmx256m"]


@pytest.mark.parametrize("title", ["worker --password hunter2", "db: postgres://u:hunter2@host/hunter2", "x=hunter2"])
def test_a_title_is_not_a_name(title):
    result = run(
        ["bash", "-c", 'exec -a "$0" "$@"', title, THREADS, "spin", "marker", "200"], "--gc-group", "gc=marker"
    )
    assert result.profile["subject"]["name"] == "threads"
    assert "hunter2" not in json.dumps(result.profile) + result.stderr


@pytest.mark.parametrize("collector", ["serial", "parallel", "g1", "zgc", "shenandoah"])
def test_explicit_collections_are_never_advised_away(java, tmp_path, collector):
    profile = run(java("Scripted", collector=collector), input="gc\n" * 3).profile
    assert "DisableExplicitGC" not in json.dumps(profile)
    profile["worst_stops"][0]["remedy"] = "Remove the call of System.gc(), or add -XX:+DisableExplicitGC."
    explained = gcmeter("explain", "-", input=json.dumps(as_released_first(profile))).stdout
    assert "Remove the call of System.gc().\n" in explained
