"""Real logs, changed as people and services change them, give the clean log's answer or name what is wrong."""

import functools
import json
import re
from datetime import datetime, timedelta, timezone
from random import Random

import pytest

import shipping
from harness import MS, gcmeter, report, sample, warnings

LOGS = [
    "jdk25-g1",
    "jdk11-cms",
    "jdk11-serial",
    "jdk17-shenandoah",
    "jdk25-zgen",
    "jdk8-parallel",
    "jdk8-g1",
    "jdk8-cms",
]


@functools.cache
def lines_of(name):
    return sample(name + ".log").decode().splitlines()


def text_of(lines):
    return shipping.plain(lines, None)


def answer(run):
    heap = run["heap"] or {}
    return run["subject"]["collector"], run["pauses"], run["safepoints"], run["wall_ns"], run["triggers"], heap


@functools.cache
def clean(name):
    return report("-", input=text_of(lines_of(name)))


@pytest.mark.parametrize("order", shipping.ORDERS)
@pytest.mark.parametrize("name", LOGS)
def test_a_shipped_log_gives_the_clean_answer(name, order):
    for wrap in shipping.WRAPPERS:
        random = Random(f"{name} {order.__name__} {wrap.__name__}")
        result = gcmeter("report", "-", "--json", "-", input=wrap(order(lines_of(name), random), random))
        profile = json.loads(result.stdout)
        assert len(profile["runs"]) == 1, wrap
        assert answer(profile) == answer(clean(name)), wrap


def by_stream_field(index, line):
    return json.dumps({"logStreamName": f"task/{index}", "message": line})


def by_pod_prefix(index, line):
    return f"[pod/shop-{index}/java] {line}"


def by_compose_prefix(index, line):
    return f"shop-{index}  | {line}"


@pytest.mark.parametrize("order", [shipping.as_written, shipping.newest_first])
@pytest.mark.parametrize("label", [by_stream_field, by_pod_prefix, by_compose_prefix])
def test_each_jvm_in_a_stream_is_a_run(label, order):
    random = Random(label.__name__)
    names = random.sample(LOGS, 3)
    mixed = [label(*each) for each in shipping.interleaved([lines_of(name) for name in names], random)]
    runs = report("-", input=text_of(order(mixed, random)))["runs"]
    runs.sort(key=lambda run: run["subject"]["origin"])
    assert [answer(run) for run in runs] == [answer(clean(name)) for name in names]


def young(i, ms=10, every=1.0, decorators=""):
    title = f"GC({i}) Pause Young (Normal) (G1 Evacuation Pause) 110M->10M(256M) {ms:.3f}ms"
    return f"[{(i + 1) * every:.3f}s]{decorators}[info][gc] {title}"


def test_the_hostname_and_pid_decorators_part_jvms():
    mixed = [young(i, ms, decorators=who) for i in range(20) for ms, who in [(10, "[a][1][7]"), (30, "[b][1][7]")]]
    runs = report("-", input=text_of(mixed))["runs"]
    assert sorted(run["pauses"]["total_ns"] / MS for run in runs) == [200, 600]


def test_jvms_that_nothing_tells_apart_get_no_finding():
    full = "[{:.3f}s][info][gc] GC({}) Pause Full (G1 Compaction Pause) 250M->240M(256M) {}.000ms"
    mixed = [full.format(start + i, first + i, 600 + i) for i in range(20) for start, first in [(1, 0), (500.5, 90)]]
    profile = report("-", input=text_of(mixed))
    assert "several_jvms" in warnings(profile)
    assert (profile["pauses"]["count"], profile["findings"], profile["wall_ns"]) == (40, [], None)
    assert "Nothing stands out" not in gcmeter("report", "-", input=text_of(mixed)).stdout


def test_an_excerpt_has_the_rates_of_the_whole():
    lines = [young(i) for i in range(60)]
    whole, excerpt = (report("-", input=text_of(each)) for each in (lines, lines[:4] + lines[30:34] + lines[-2:]))
    assert excerpt["heap"]["allocated_bytes_per_second"] == whole["heap"]["allocated_bytes_per_second"]
    assert excerpt["pauses"]["bound"] == "lower" and "missing" in warnings(excerpt)["events_lost"]


def test_dropped_messages_make_a_lower_bound():
    lines = [young(0), "[1.500s][warning][] 12 messages dropped due to async logging", young(1)]
    profile = report("-", input=text_of(lines))
    assert profile["pauses"]["bound"] == "lower" and "dropped 12" in warnings(profile)["events_lost"]


def date(seconds):
    moment = datetime(2026, 1, 31, 12, tzinfo=timezone.utc) + timedelta(seconds=seconds)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


@pytest.mark.parametrize("step", [-3600, 86400])
def test_a_date_that_is_set_changes_no_length_of_time(step):
    def dated(i):
        return f"[{date(i + 1 + step * (i >= 10)).replace('Z', '+0000')}]" + young(i, 50 if i == 15 else 10)

    text = text_of(map(dated, range(20)))
    profile = report("-", input=text)
    assert (len(profile["runs"]), profile["wall_ns"] / MS) == (1, 19010)
    assert profile["worst_stops"][0]["time"] == date(15.95 + step)
    assert "clock_set" in warnings(profile)
    window = report("-", "--from", date(12.5 + step), "--to", date(16.5 + step), input=text)
    assert (window["pauses"]["count"], window["wall_ns"] / MS, window["start_time"]) == (4, 4000, date(12.5 + step))


@pytest.mark.parametrize("name", ["jdk25-g1", "jdk17-shenandoah"])
def test_safepoints_in_a_file_of_their_own(tmp_path, name):
    for file, wanted in [("gc.log", False), ("safepoint.log", True)]:
        (tmp_path / file).write_text(text_of(line for line in lines_of(name) if ("[safepoint" in line) == wanted))
    profile = report(*tmp_path.iterdir())
    assert len(profile["runs"]) == 1 and answer(profile) == answer(clean(name))


def test_decorators_that_change_in_mid_run():
    lines = [f"[{date(i + 1).replace('Z', '+0000')}]{young(i)}" for i in range(20)]
    changed = [re.sub(r"\[[\d.]+s\]", "", line) if i >= 10 else line for i, line in enumerate(lines)]
    assert answer(report("-", input=text_of(changed))) == answer(report("-", input=text_of(lines)))


def brief_collections(random, count):
    """JDK 8's lines for collections that are so brief and so alike that neighbours often have the same figures."""
    lines, now = [], 1.0
    for _ in range(count):
        paused = random.choice([0.0002001, 0.0002002])
        lines.append(f"{now:.3f}: [GC (Allocation Failure)  2048K->400K(9000K), {paused:.7f} secs]")
        now += paused + 0.0001
        lines.append(
            f"{now:.3f}: Total time for which application threads were stopped: {paused + 0.0001:.7f} seconds, "
            "Stopping threads took: 0.0000100 seconds"
        )
        now += random.uniform(0, 0.001)
    return lines


@pytest.mark.parametrize("seed", range(3))
def test_brief_pauses_that_are_alike_by_chance_all_count(seed):
    first = ["0.500: [GC (Allocation Failure)  2048K->400K(9000K), 0.0010000 secs]"]
    first += ["0.501: Total time for which application threads were stopped: 0.0011000 seconds"]
    profile = report("-", input=text_of(first + brief_collections(Random(seed), 300)))
    assert (profile["pauses"]["count"], profile["safepoints"]["count"]) == (301, 301)


def test_a_log_joined_to_a_copy_of_itself_says_so():
    text = text_of(["[0.004s][info][gc] Using G1", *map(young, range(5))])
    assert "run_repeated" in warnings(report("-", input=2 * text))


@pytest.mark.parametrize("wrap", [shipping.json_array, shipping.table])
def test_an_export_that_was_cut_says_so(wrap):
    text = wrap(lines_of("jdk25-g1"), Random(3))
    cut = text[: text.index("Pause Young", len(text) // 2) + 30]
    assert warnings(report("-", input=cut)).keys() & {"file_damaged", "lines_not_understood"}


@pytest.mark.parametrize("name", LOGS)
def test_lines_that_were_trimmed(name):
    trimmed = report("-", input=text_of(line.strip() for line in lines_of(name)))
    assert (answer(trimmed), trimmed["phases"]) == (answer(clean(name)), clean(name)["phases"])


def test_spaces_that_an_editor_doubled():
    lines = [young(i) for i in range(5)]
    assert answer(report("-", input=text_of(lines).replace(" ", "\u00a0 "))) == answer(
        report("-", input=text_of(lines))
    )


def test_an_export_of_another_log_is_refused():
    result = gcmeter("report", "-", input=shipping.json_array(["GET /index.html 200"] * 9, Random(1)))
    assert result.returncode == 2 and "no GC data" in result.stderr


def test_a_trace_has_each_pause_of_a_reversed_log_once():
    lines = [young(i) for i in range(10)]
    traces = [gcmeter("report", "-", "--trace", "-", input=text_of(each)).stdout for each in (lines, lines[::-1])]
    assert traces[0] == traces[1] and traces[0].count('"Pause Young') == 10
