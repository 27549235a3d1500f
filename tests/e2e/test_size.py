"""`size` predicts from one real run what another shows, and refuses what it cannot know."""

import json
import re
import subprocess
import tempfile
from datetime import datetime, timedelta

import pytest

from harness import ROOT, gcmeter, output_of, report, run, sample

MIB = 1 << 20
LOG = "-Xlog:gc*,safepoint:file={}:uptime,time,level,tags"


def size(*arguments, **options):
    result = gcmeter("size", *arguments, "--json", "-", **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def steady_log(minutes=60, heap=2048, left=lambda minute: 100, each_minute=lambda minute: 6, start=0):
    """Of Serial, whose eden has 546 MiB of a heap of 2 GiB. It starts so many seconds after midnight."""

    def stamp(uptime):
        date = datetime(2026, 1, 1) + timedelta(seconds=start + uptime)
        return f"[{date.isoformat(timespec='milliseconds')}+0000][{uptime:.3f}s][info]"

    lines = [f"{stamp(0)}[gc] Using Serial", f"{stamp(0)}[gc,init] Heap Max Capacity: {heap}M"]
    for minute in range(minutes):
        for i in range(each_minute(minute)):
            uptime = 60 * (minute + (i + 0.5) / each_minute(minute))
            sizes = f"{left(minute) + heap * 4 // 15}M->{left(minute)}M({heap}M)"
            lines.append(f"{stamp(uptime)}[gc] GC({len(lines) - 2}) Pause Young (Allocation Failure) {sizes} 10.000ms")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("release, collector", [(17, "g1"), (11, "serial"), (21, "parallel")])
def test_the_count_of_collections_in_another_heap(java, tmp_path, release, collector):
    def logged(heap):
        options = [f"-Xms{heap}m", f"-Xmx{heap}m", LOG.format(tmp_path / f"{heap}.log")]
        output_of(java(*options, "Churn", "3000mb", "1", "2", release=release, collector=collector))
        return report(tmp_path / f"{heap}.log")

    seconds = logged(128)["wall_ns"] / 1e9
    for heap, predicted in zip((64, 256), size(tmp_path / "128.log", "--heap", "64m,256m")["sizes"]):
        rate = predicted["collections_per_second"]
        assert rate["low"] <= logged(heap)["heap"]["collections"] / seconds <= rate["high"] < 3 * rate["low"]


@pytest.mark.alone
def test_the_advice_runs_in_its_container_with_either_form_of_options(java, tmp_path):
    from test_memory import container

    output_of(java("-Xms1g", "-Xmx1g", "-Xmn100m", LOG.format(tmp_path / "gc.log"), "Paced", 4, 200, 20, 100))
    advice = size(tmp_path / "gc.log")["recommendation"]
    assert advice["heap_bytes"] < 512 * MIB and advice["container_is_estimated"]
    with container(advice["container_bytes"] // MIB) as inside:
        assert run([*inside, *java("-Xmn100m", *advice["options"], "Paced", 2, 200, 20, 100)]).returncode == 0
        flags = output_of([*inside, java()[0], *advice["share_options"].split(), "-XX:+PrintFlagsFinal", "-version"])
    assert int(re.search(r" MaxHeapSize += (\d+)", flags)[1]) == pytest.approx(advice["heap_bytes"], rel=0.03)


@pytest.mark.alone
def test_the_container_has_room_for_the_files_that_it_keeps_in_memory(java, tmp_path):
    from test_memory import container

    with container(900) as inside, tempfile.NamedTemporaryFile(dir="/dev/shm") as in_memory:
        output_of([*inside, "sh", "-c", f"head -c 300M /dev/zero >{in_memory.name}"])
        profile = run([*inside, *java("-Xms400m", "-Xmx400m", "-Xmn100m", "Paced", 4, 200, 20, 100)]).profile
    sizing = size("-", "--job", input=json.dumps(profile))
    assert sizing["recommendation"]["container_bytes"] > sizing["recommendation"]["heap_bytes"] + 300 * MIB
    assert "/dev/shm" not in str(sizing["notes"]) and "/dev/shm" in str(size("-", input=steady_log())["notes"])


def test_the_recorders_files_do_not_hide_a_log_of_zgc(java, tmp_path):
    command = java("-Xmx200m", LOG.format(tmp_path / "gc.log"), "Paced", 4, 200, 20, 100, collector="zgc")
    with subprocess.Popen(map(str, command), stdout=subprocess.DEVNULL) as jvm:
        assert gcmeter("record", tmp_path / "recorded", jvm.pid).returncode == 0
    assert report(tmp_path / "recorded")["pauses"]["count"] > 0
    alone, both = (size(*files, "--heap", "400m") for files in ([tmp_path / "gc.log"], [tmp_path]))
    assert both["sizes"][0]["collections_per_second"]
    assert both["sizes"][0]["collections_per_second"] == alone["sizes"][0]["collections_per_second"]


def test_a_heap_in_which_shenandoah_paces_is_not_made_smaller():
    assert size(ROOT / "tests/data/field/tomcat-paced-17.log.xz")["recommendation"]["heap_bytes"] == 192 * MIB


def test_a_crowded_run_of_g1_shows_how_much_room_eden_gets():
    log = ROOT / "tests/data/field/tomcat-crowded-17.log.xz"
    [predicted] = size(log, "--heap", "64m")["sizes"]
    # The same load had 43 collections in 64 MiB.
    seconds = report(log)["wall_ns"] / 1e9
    assert predicted["collections_per_second"]["estimate"] * seconds == pytest.approx(43, rel=0.1)


def test_the_answer_comes_first_and_a_healthy_verdict_points_to_it():
    text = gcmeter("size", "-", input=steady_log()).stdout
    advice = size("-", input=steady_log())["recommendation"]
    assert re.match(r"Verdict: Use -Xmx\d+m in a container of \d+ MiB\. That saves 1\.\d+ GiB", text)
    assert 200 * MIB <= advice["heap_bytes"] <= 320 * MIB and f"memory: {advice['container_bytes'] // MIB}Mi" in text
    assert "is an estimate" in text and "busiest stretch" in text
    verdict = report("-", input=steady_log())["verdict"]
    assert verdict["state"] == "healthy" and f"A heap of {advice['heap_bytes'] // MIB} MiB would do" in verdict["text"]
    assert "would do" not in report("-", input=steady_log(heap=300))["verdict"]["text"]


def test_the_busiest_stretch_decides():
    goal = ["--goal", "stopped_share=0.5%"]
    even = size("-", *goal, input=steady_log(each_minute=lambda minute: 10))
    peaked = size("-", *goal, input=steady_log(each_minute=lambda minute: 40 if 20 <= minute < 30 else 4))
    assert peaked["recommendation"]["heap_bytes"] > 3 * even["recommendation"]["heap_bytes"]
    busiest = peaked["services"][0]["busiest"]
    assert (busiest["from_ns"], busiest["to_ns"]) == pytest.approx((1200e9, 1800e9), abs=60e9)


def test_a_heap_below_the_live_set_has_no_figures():
    small, large = size("-", "--heap", "64m,4g", input=steady_log())["sizes"]
    assert small["stopped_share"] is None and small["collections_per_second"] is None
    assert large["collections_per_second"]["estimate"] == pytest.approx(0.05, rel=0.02)


@pytest.mark.parametrize(
    "log, words",
    [
        (steady_log(left=lambda minute: 100 + 5 * minute), "no collection showed how much of that is alive"),
        (steady_log(left=lambda minute: 100 + 15 * minute).replace("Young", "Full"), "still growing"),
        (steady_log(minutes=1, each_minute=lambda minute: 3), "too short"),
        (steady_log().replace("Using Serial", "Using Concurrent Mark Sweep"), "Only Serial, Parallel, G1"),
    ],
    ids=["filling", "leak", "short", "cms"],
)
def test_what_cannot_be_known_is_refused(log, words):
    answer = size("-", input=log)
    assert answer["recommendation"] is None and words in answer["services"][0]["refusal"]


def test_a_whole_job_may_grow():
    advice = size("-", "--job", input=steady_log(left=lambda minute: 100 + 5 * minute))["recommendation"]
    assert advice["heap_bytes"] > 1.5 * 395 * MIB


@pytest.mark.parametrize("goal, words", [("pause_max=1ms", "No heap is predicted"), ("wall=1s", "cannot be predicted")])
def test_a_goal_that_it_cannot_meet(goal, words):
    answer = size("-", "--goal", goal, input=steady_log())
    assert answer["recommendation"] is None and words in answer["verdict"][0]


def test_replicas_are_taken_together_and_restarts_are_not_replicas(tmp_path):
    logs = {"a": steady_log(), "b": steady_log(left=lambda minute: 200, start=33), "c": steady_log(start=7200)}
    for name, log in (logs | {"other": steady_log(heap=1024, start=67)}).items():
        (tmp_path / f"{name}.log").write_text(log)
    answer = size(tmp_path)
    first, second = answer["services"]
    assert (first["replicas"], second["replicas"]) == (2, 1)
    assert first["recommendation"] == size(tmp_path / "b.log")["recommendation"]
    heaps = [each["recommendation"]["heap_bytes"] for each in (first, second)]
    assert answer["saved_bytes"] == 2 * (2048 * MIB - heaps[0]) + 1024 * MIB - heaps[1]
    assert "of heap can be saved" in gcmeter("size", tmp_path).stdout


@pytest.mark.parametrize("name", ["jdk25-zgen.log", "jdk17-shenandoah.log", "jdk25-g1.log"])
def test_a_saved_profile_gives_the_curve_of_its_log(tmp_path, name):
    (tmp_path / name).write_bytes(sample(name))
    gcmeter("report", tmp_path / name, "--json", tmp_path / "saved.json")
    logged, saved = (size(tmp_path / each, "--heap", "512m,1g")["sizes"] for each in (name, "saved.json"))
    rates = [each["collections_per_second"]["estimate"] for each in logged]
    assert rates[0] > rates[1] and [each["collections_per_second"]["estimate"] for each in saved] == pytest.approx(
        rates
    )
