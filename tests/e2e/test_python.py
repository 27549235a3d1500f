"""Real interpreters are measured, and held against what they say themselves."""

import json
import os
import re
import sys

import pytest

from harness import BUILD, GCMETER, ROOT, Child, execute, output_of, report, run, stat, warnings

pytestmark = pytest.mark.release_only
MODULE = {"PYTHONPATH": str(BUILD / "lib/python3/dist-packages")}

# Its callbacks stand on both sides of the module's, where the process may also wait for a CPU.
JOB = """
import gc, time
spans = {"inner": 0, "outer": 0}
def timer(starts, ends):
    def note(phase, info):
        if phase == "start":
            spans[starts] -= time.monotonic_ns()
        else:
            spans[ends] += time.monotonic_ns()
    return note
gc.callbacks[:] = [timer("outer", "inner"), *gc.callbacks, timer("inner", "outer")]
import json
kept = [[number] for number in range(600_000)]
for number in range(200_000):
    ring = []
    ring.append(ring)
gc.collect()
gc.disable()
print(json.dumps({**spans, "generations": gc.get_stats()}))
"""


INTERPRETERS = {"newest": "GCMETER_TEST_PYTHON", "free-threaded": "GCMETER_TEST_FREE_THREADED_PYTHON"}


@pytest.fixture(params=["debian", *INTERPRETERS])
def python(request, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    if request.param == "debian":
        return sys.executable
    return os.environ.get(variable := INTERPRETERS[request.param]) or pytest.skip(f"needs {variable}")


def counts(profile):
    return [(kind["count"], kind["objects_collected"] if kind["count"] else 0) for kind in profile["collections"]]


def test_the_figures_are_the_interpreters_own(python):
    result = run([python, "-c", JOB], "--python")
    own, profile = json.loads(result.stdout), result.profile
    assert counts(profile) == [(each["collections"], each["collected"]) for each in own["generations"]]
    assert own["inner"] <= profile["pauses"]["total_ns"] <= 1.05 * own["outer"]
    assert 0 < profile["cpu"]["gc_ns"] < min(1.1 * own["outer"], profile["cpu"]["process_ns"])
    version = output_of([python, "-V"]).split()[1]
    assert (profile["subject"]["host_name"], profile["subject"]["host_version"]) == ("cpython", version)
    assert "Generation 2" in result.stderr


def test_the_program_runs_as_it_does_without(python, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("MINE = 7")
    (tmp_path / "app.py").write_text(
        "import sitecustomize, sys, time\nprint(sitecustomize.MINE, sys.path)\ntime.sleep(0.2)\nsys.exit(5)"
    )
    command, options = [python, tmp_path / "app.py", "secret"], {"env": os.environ | {"PYTHONPATH": str(tmp_path)}}
    plain, measured = execute(command, **options), run(command, "--python", **options)
    assert (measured.returncode, measured.stdout) == (5, plain.stdout)
    assert measured.profile["subject"]["name"] == "app.py" and "secret" not in json.dumps(measured.profile)


def test_the_programs_own_modules_are_not_shadowed(python, tmp_path):
    for name in ("gcmeter", "ctypes"):
        (tmp_path / f"{name}.py").write_text("MINE = 7")
    (tmp_path / "app.py").write_text("import ctypes, gcmeter, time; print(gcmeter.MINE, ctypes.MINE); time.sleep(0.2)")
    result = run([python, tmp_path / "app.py"], "--python")
    assert result.stdout == "7 7\n" and result.profile["subject"]["host_name"] == "cpython"


@pytest.mark.parametrize("python", INTERPRETERS, indirect=True)
def test_subinterpreters_run_in_silence(python):
    job = "import time, concurrent.interpreters as i; i.create().exec('print(1, flush=True)'); time.sleep(0.2)"
    result = run([python, "-c", job], "--python")
    assert result.stdout == "1\n" and "not measured" not in result.stderr and len(result.profile["runs"]) == 1


@pytest.mark.parametrize("python", ["free-threaded"], indirect=True)
def test_free_threads_stay_free_and_each_collection_counts(python):
    job = """
import gc, json, sys, threading, time
def work():
    for _ in range(50):
        gc.collect()
threads = [threading.Thread(target=work) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
time.sleep(0.2)
print(json.dumps([sys._is_gil_enabled(), gc.get_stats()[2]["collections"]]))
"""
    result = run([python, "-c", job], "--python")
    assert json.loads(result.stdout) == [False, counts(result.profile)[2][0]]


def test_each_forked_worker_is_a_run(python):
    job = """
import gc, multiprocessing, time
def work(times):
    gc.disable()
    for _ in range(times):
        gc.collect()
    time.sleep(0.2)
workers = [multiprocessing.get_context("fork").Process(target=work, args=(times,)) for times in (11, 23)]
for worker in workers:
    worker.start()
for worker in workers:
    worker.join()
"""
    runs = run([python, "-c", job], "--python").profile["runs"]
    full = sorted(counts(each)[2][0] for each in runs if each["collections"])
    assert len(full) == 3 and full[1:] == [11, 23]


def test_start_from_inside_with_a_recording(python, tmp_path):
    job = "import gc, gcmeter; gcmeter.start('gc.jfr'); gc.disable()\n"
    job += "for _ in range(5): gc.collect()\nprint('ready', flush=True); input()"
    with Child([python, "-c", job], cwd=tmp_path, env=os.environ | MODULE) as child:
        live = stat(child.pid)
        assert counts(live)[2][0] >= 5 and live["cpu"]["gc_ns"] > 0
        child.send("")
        assert child.wait() == 0
    recorded = report(tmp_path / "gc.jfr")
    assert recorded["pauses"]["total_ns"] == live["pauses"]["total_ns"]
    assert recorded["worst_stops"][0]["pauses"][0]["name"] == "Generation 2"


def test_serve_and_top_show_it(island):
    job = "import gc, gcmeter; gcmeter.start(); gc.collect(); print('ready', flush=True); input()"
    child = island.start(["env", f"PYTHONPATH={MODULE['PYTHONPATH']}", sys.executable, "-c", job])
    assert island.serve().scrape().sum("gcmeter_collections_total", pid=child.inner, kind="Generation 2") == 1
    assert "1 process" in island.output_of([GCMETER, "top", "--interval", "100ms"])


def test_a_python_that_ignores_the_module_is_named():
    assert "no_python" in warnings(run([sys.executable, "-I", "-c", ""], "--python").profile)


@pytest.mark.alone
@pytest.mark.parametrize("python", ["debian", "newest"], indirect=True)
@pytest.mark.parametrize("job", ["grow", "collect"])
def test_the_advice_cures_it(python, job):
    command = [python, ROOT / "workloads/catalogue.py", job]
    before = run(command, "--python").profile
    [finding] = [each for each in before["findings"] if each["code"] == "long_lived_objects"]
    after = run([*command, re.search(r"Call (gc\..*?\)) [a-z]", finding["remedy"])[1]], "--python").profile
    assert "long_lived_objects" not in [each["code"] for each in after["findings"]]
    assert after["collections"][2]["pause_total_ns"] < before["collections"][2]["pause_total_ns"] / 2


@pytest.mark.xdist_group("builds")
def test_pip_installs_one_module_for_every_python(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    install = [sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-index", "--target", tmp_path]
    output_of([*install, f"git+{ROOT.as_uri()}"], timeout=600)
    for python in filter(None, [sys.executable, *map(os.environ.get, INTERPRETERS.values())]):
        job = [python, "-c", "import gc, gcmeter, time; gcmeter.start(); gc.collect(); time.sleep(0.2)"]
        assert counts(run(job, env=os.environ | {"PYTHONPATH": str(tmp_path)}).profile)[2][0] >= 1
