"""OpenJ9's logs, against what their writer put in them."""

import json
import os
import random
import re
from datetime import datetime, timedelta

import pytest

from harness import MS, gcmeter, phases, report, warnings
from openj9_logs import CLOSING, MB, OPENING, Jvm


def read(text, *options):
    return report("-", *options, input=text)


def figures(profile):
    return profile["pauses"]["count"], profile["pauses"]["total_ns"], profile["pauses"]["bound"]


def expected(*jvms):
    pauses = [pause for jvm in jvms for pause in jvm.pauses]
    return len(pauses), sum(pauses), "exact"


@pytest.mark.parametrize("policy", ["gencon", "balanced", "optthruput", "optavgpause"])
def test_each_policy(policy):
    jvm = Jvm(policy)
    profile = read(jvm.healthy())
    assert figures(profile) == expected(jvm)
    assert (profile["subject"]["runtime"], profile["subject"]["collector"]) == ("openj9", policy)
    assert profile["subject"]["options"] == ["-Xmx256m"] and profile["settings"]["max_heap_bytes"] == 256 * MB
    assert profile["safepoints"]["reach_ns"] == 50_000 * len(jvm.pauses)
    assert profile["wall_ns"] == pytest.approx(jvm.ms * MS, abs=301 * MS)
    assert profile["findings"] == [] and list(warnings(profile)) == ["zone_assumed"]
    assert (("Concurrent Mark",) in phases(profile)) == (policy != "optthruput")


def test_the_reserve_of_the_nursery_is_not_in_use():
    jvm = Jvm()
    heap = read(jvm.heading() + jvm.scavenge(old=20) + jvm.scavenge(old=21))["heap"]
    assert (heap["after_min_bytes"], heap["after_max_bytes"], heap["tenuring_threshold"]) == (23 * MB, 24 * MB, 10)
    assert heap["allocated_bytes"] == pytest.approx(30 * MB, rel=0.001)
    assert heap["promoted_bytes_per_second"] == pytest.approx(MB, rel=0.01)
    assert {pool["name"]: pool["after_last_bytes"] for pool in heap["pools"]} == {
        "eden": 0,
        "survivor": 2 * MB,
        "old": 22 * MB,
    }


def rotated(jvm, files):
    return [
        (jvm.heading() if i % 2 == 0 else OPENING) + "".join(jvm.scavenge() for _ in range(5)) + CLOSING
        for i in range(files)
    ]


def written(folder, texts):
    for i, text in enumerate(texts):
        (folder / f"gc.{i}").write_text(text)
    return folder


@pytest.mark.parametrize("seed", range(5))
def test_rotated_files_of_two_lives_in_any_order_and_with_a_copy(tmp_path, seed):
    first, second = Jvm(), Jvm(start=datetime(2026, 3, 1, 4))
    texts = rotated(first, 4) + rotated(second, 3)
    texts.append(random.Random(seed).choice(texts))
    random.Random(seed).shuffle(texts)
    profile = report(written(tmp_path, texts))
    assert [figures(run) for run in profile["runs"]] == [expected(first), expected(second)]


def test_joined_files_and_a_missing_one():
    jvm = Jvm()
    texts = rotated(jvm, 4)
    assert figures(read("".join(text.strip() for text in texts))) == expected(jvm)
    profile = read(texts[0] + texts[2] + texts[3])
    assert len(profile["runs"]) == 1 and figures(profile)[::2] == (15, "lower") and "events_lost" in warnings(profile)


def test_a_log_that_is_cut_anywhere_keeps_its_whole_pauses():
    text = Jvm().healthy()
    for end in random.Random(0).sample(range(text.index("</initialized>"), len(text)), 25):
        whole = len(re.findall("<exclusive-end .*/>", text[:end]))
        assert read(text[:end])["pauses"]["count"] == whole


@pytest.mark.parametrize(
    "ship",
    [
        lambda line: f"{line}\nif (a < b && c > d) <html> <!-- <![CDATA[ &nbsp;",
        lambda line: f"2026-03-01T03:00:00.123456789Z stderr F {line}",
        lambda line: json.dumps({"log": line + "\n", "stream": "stderr"}),
        lambda line: line + "\r",
    ],
)
def test_a_log_as_it_was_shipped(ship):
    jvm = Jvm()
    assert figures(read("".join(ship(line) + "\n" for line in jvm.healthy().splitlines()))) == expected(jvm)


def test_a_clock_that_is_set_back_changes_no_length():
    jvm = Jvm()
    text = jvm.heading() + jvm.scavenge()
    jvm.clock_error = -timedelta(hours=1)
    profile = read(text + jvm.scavenge() + jvm.scavenge())
    assert figures(profile) == expected(jvm) and profile["wall_ns"] == pytest.approx(jvm.ms * MS, abs=MS)


@pytest.mark.parametrize("day, hours, utc", [((3, 8), 1, "03-08T07:00"), ((11, 1), -1, "11-01T06:00")])
def test_a_change_to_or_from_summer_time_moves_no_stop(day, hours, utc):
    jvm = Jvm(start=datetime(2026, *day, 1, 59, 57))
    text = jvm.heading() + jvm.scavenge() + jvm.scavenge()
    jvm.clock_error = timedelta(hours=hours)
    text += jvm.scavenge(after_ms=2000) + jvm.whole()
    profile = report("-", input=text, env=os.environ | {"TZ": "EST5EDT,M3.2.0,M11.1.0"})
    assert profile["worst_stops"][0]["time"].startswith(f"2026-{utc}:02") and profile["wall_ns"] < 6e9


def test_dates_are_in_the_readers_zone():
    profile = report("-", input=Jvm().healthy(), env=os.environ | {"TZ": "XXX-2"})
    assert profile["start_time"].startswith("2026-03-01T01:00:00") and "UTC+02:00" in warnings(profile)["zone_assumed"]


UNSATISFIED = '<allocation-unsatisfied bytesRequested="24" />\n'


@pytest.mark.parametrize(
    "code, step",
    [
        ("full_collections", lambda jvm: jvm.whole(after=185, after_ms=20)),
        ("out_of_memory", lambda jvm: jvm.whole(after=190, after_ms=20, end=UNSATISFIED)),
        ("explicit_gc", lambda jvm: jvm.whole(after=20, trigger='sys-start reason="explicit"')),
        ("time_to_safepoint", lambda jvm: jvm.scavenge(reach_ms=400, last="worker &lt;3&gt;")),
    ],
)
def test_findings_carry_no_option_of_hotspots(code, step):
    jvm = Jvm()
    text = jvm.heading() + "".join(step(jvm) for _ in range(6))
    profile = read(text)
    assert profile["findings"][0]["code"] == code
    assert not re.search("-XX|-Xlog|jcmd", json.dumps(profile) + gcmeter("explain", "-", input=text).stdout)
    if code == "time_to_safepoint":
        assert profile["worst_stops"][0]["late_thread"]["name"] == "worker <3>"
