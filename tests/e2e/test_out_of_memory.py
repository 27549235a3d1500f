"""A lack of memory is found from the collector's own evidence, though the program hides it."""

import shlex

import pytest

import jdks
from harness import Child, execute, gcmeter, output_of, report, run, stat

pytestmark = pytest.mark.release_only
COLLECTING = [case for case in jdks.MATRIX if case[1] != "epsilon"]


def area_of(profile):
    return profile.get("out_of_memory", {}).get("area")


@pytest.mark.parametrize("release, collector", COLLECTING)
def test_it_is_found_when_it_happens_and_only_then(java, release, collector):
    def measure(*arguments):
        result = run(java("-Xmx64m", *arguments, release=release, collector=collector))
        assert result.returncode == 0
        codes = [finding["code"] for finding in result.profile["findings"]]
        return "ran out" in result.stdout, area_of(result.profile), "out_of_memory" in codes

    assert measure("Exhaust", "caught") == (True, "heap", True)
    assert measure("Exhaust", "huge") == (True, "heap", True)
    assert measure("-XX:MaxMetaspaceSize=12m", "Exhaust", "metaspace") == (True, "metaspace", True)
    assert measure("Exhaust", "tight", "16") == (False, None, False)


@pytest.mark.parametrize("collector", ["serial", "parallel", "g1"])
def test_a_cache_that_is_cleared_as_a_last_resort_is_no_failure(java, collector):
    result = run(java("-Xmx64m", "Exhaust", "soft", collector=collector))
    assert (result.stdout, area_of(result.profile)) == ("", None)
    assert any("Full" in phase["path"][0] for phase in result.profile["phases"])


@pytest.mark.parametrize("collector", ["serial", "parallel", "g1", "zgc", "shenandoah"])
def test_a_thread_that_died_of_it_is_no_pass(java, tmp_path, collector):
    output_of(java("-Xmx64m", "-Xlog:gc:file=gc.log", "Exhaust", "thread", collector=collector), cwd=tmp_path)
    assert report(tmp_path / "gc.log")["out_of_memory"]["area"] == "heap"
    gcmeter("report", tmp_path / "gc.log", "--json", tmp_path / "saved.json")
    for name in ("gc.log", "saved.json"):
        result = gcmeter("check", "--candidate", tmp_path / name, "--max", "wall=1h")
        # Without safepoints, Serial's last resort looks like any other full collection.
        assert result.returncode in ((2, 3) if collector in ("serial", "shenandoah") else (2,))
        assert "out of memory" in " ".join((result.stdout + result.stderr).split())


@pytest.mark.parametrize("left, evidence", [(60, "possible"), (40, None)])
def test_one_fruitless_cycle_is_shenandoahs_last_resort(left, evidence):
    line = "[{0}.000s][info][gc] GC({0}) Pause Degenerated GC (Outside of Cycle) 60M->{1}M(64M) 30.000ms\n"
    log = "[0.005s][info][gc] Using Shenandoah\n" + line.format(1, left) + line.format(2, 2)
    assert (report("-", input=log).get("out_of_memory") or {}).get("evidence") == evidence


def behind_a_script(command, end=""):
    return ["sh", "-c", f"{shlex.join(map(str, command))}; {end or 'exit $?'}"]


@pytest.mark.parametrize("options", [[], ["--log-children"]])
def test_a_log_loses_no_sign_that_polling_has(java, options):
    result = run(behind_a_script(java("-Xmx64m", "Exhaust", "fatal", collector="serial")), *options)
    assert (result.returncode, area_of(result.profile)) == (52, "heap")


def test_a_last_resort_that_freed_little_is_a_sign_in_a_log(java, tmp_path):
    execute(java("-Xmx64m", "-Xlog:gc,safepoint:file=gc.log", "Exhaust", "fatal", collector="g1"), cwd=tmp_path)
    assert report(tmp_path / "gc.log")["out_of_memory"]["evidence"] == "possible"


@pytest.mark.parametrize("release, collector", [(8, "parallel"), (11, "serial"), (17, "g1"), (25, "serial")])
def test_a_script_does_not_hide_that_its_jvm_died_of_it(java, release, collector):
    command = java("-Xmx64m", "-XX:+ExitOnOutOfMemoryError", "Exhaust", "caught", release=release, collector=collector)
    result = run(behind_a_script(command, "true"))
    assert (result.returncode, result.profile["ending"], area_of(result.profile)) == (0, "killed", "heap")


@pytest.mark.parametrize("release, collector", [(8, "parallel"), (17, "g1"), (25, "serial")])
def test_one_look_at_the_counters_shows_a_heap_with_no_room(java, release, collector):
    with Child(java("-Xmx64m", "Exhaust", "stuck", release=release, collector=collector)) as jvm:
        assert stat(jvm.pid)["out_of_memory"]["evidence"] == "possible"
    with Child(java("-Xmx64m", "Scripted", release=release, collector=collector)) as jvm:
        jvm.do("exhaust tight 40")
        assert area_of(stat(jvm.pid)) is None


def test_the_advice_never_lowers_the_limit(java, tmp_path):
    output_of(java("-Xmx1g", "-Xlog:gc*:file=gc.log", "Exhaust", "huge", release=11, collector="zgc"), cwd=tmp_path)
    whole = (tmp_path / "gc.log").read_text()
    assert report("-", input=whole)["heap"]["max_bytes"] == 1 << 30
    finding = report("-", input=whole[: whole.index("ZHeap")])["findings"][0]
    assert (finding["code"], finding["options"]) == ("out_of_memory", [])
