"""However the lines of logs are split, copied, mixed and shipped, each JVM gets the answer of its clean log."""

import functools
import json
import re
from datetime import datetime
from random import Random

import pytest

import shipping
from harness import ROOT, gcmeter, report, sample, warnings
from openj9_logs import Jvm

DATED = ["jdk11-cms", "jdk11-serial", "jdk17-shenandoah", "jdk17-zgc", "jdk25-zgen", "jdk8-g1", "jdk8-parallel"]
UNDATED = ["jdk25-g1", "jdk25-g1-workers"]
OPENJ9 = ["gencon", "balanced"]


@functools.cache
def lines_of(name):
    if name in OPENJ9:
        return Jvm(name, start=datetime(2026, 3, 1, OPENJ9.index(name))).healthy().splitlines()
    return sample(name + ".log").decode().splitlines()


def answer(run):
    fields = ["pauses", "safepoints", "stalls", "wall_ns", "triggers", "heap"]
    return json.dumps([run["subject"]["collector"], *(run[field] for field in fields)])


@functools.cache
def clean(name):
    return answer(report("-", input=shipping.plain(lines_of(name), None))["runs"][0])


def parts_of(lines, random):
    """Stretches that cover the log, in any order. Each begins a record, and may overlap others or be a copy."""
    starts = [i for i, line in enumerate(lines) if re.match(r"\[|2026|<exclusive-start", line)]
    cuts = [0, *sorted(random.sample(starts[len(starts) // 5 :], random.randint(0, 3))), len(lines)]
    parts = [lines[start : random.choice([end, random.randint(end, len(lines))])] for start, end in zip(cuts, cuts[1:])]
    parts += random.sample(parts, random.randint(0, 1))
    random.shuffle(parts)
    return parts


def mangled_files(names, random):
    for name in names:
        for part in parts_of(lines_of(name), random):
            order = random.choice([shipping.as_written] * 3 + [shipping.newest_first, shipping.written_twice])
            wrap = random.choice([shipping.plain, shipping.plain, shipping.json_lines, shipping.json_array])
            yield wrap(order(part, random), random)


@pytest.mark.parametrize("seed", range(40))
def test_any_parts_in_any_form_give_each_jvm_its_own_answer(tmp_path, seed):
    random = Random(seed)
    names = random.choice([random.sample(DATED, random.randint(1, 3)), [random.choice(UNDATED)], OPENJ9])
    for number, text in enumerate(mangled_files(names, random)):
        (tmp_path / f"{random.random()}-{number}").write_text(text)
    assert sorted(map(answer, report(tmp_path)["runs"])) == sorted(map(clean, names)), names


@pytest.mark.parametrize("name", DATED + OPENJ9)
def test_a_dated_log_that_was_appended_again_is_one_run(name):
    lines = lines_of(name)
    for again in (lines + lines, lines[: len(lines) // 2] + lines, lines + lines[len(lines) // 2 :]):
        assert [answer(run) for run in report("-", input=shipping.plain(again, None))["runs"]] == [clean(name)]


def test_jvms_in_one_stream_are_parted_by_their_starts():
    names = ["jdk11-serial", "jdk17-zgc"]
    mixed = [line for _, line in shipping.interleaved([lines_of(name) for name in names], Random(0))]
    assert sorted(map(answer, report("-", input=shipping.plain(mixed, None))["runs"])) == sorted(map(clean, names))


def young(jvm, i, decorators=""):
    title = f"GC({i}) Pause Young (Normal) (G1 Evacuation Pause) 110M->10M(256M) {10 * jvm}.{i:03}ms"
    return f"[{(i + 1) * (1 + jvm / 10):.3f}s]{decorators}[info][gc] {title}"


TURNS = [(jvm, i) for i in range(12) for jvm in (1, 2)]


def counts(profile):
    return [run["pauses"]["count"] for run in profile["runs"]]


@pytest.mark.parametrize(
    "line", [lambda j, i: young(j, i, f"[{4700 + j}]"), lambda j, i: f"web-{j} java {young(j, i)}"]
)
def test_jvms_are_parted_by_a_lone_pid_or_an_unknown_prefix(line):
    assert counts(report("-", input=shipping.plain([line(*turn) for turn in TURNS], None))) == [12, 12]


@pytest.mark.parametrize("seed", range(3))
def test_lines_in_no_order_are_sorted_where_the_ids_prove_it(seed):
    lines = Random(seed).sample([young(1, i) for i in range(30)], 30)
    profile = report("-", input=shipping.plain(lines, None))
    assert counts(profile) == [30] and "several_jvms" not in warnings(profile)


@pytest.mark.parametrize(
    "file, expected",
    [
        ("splunk-indexers.csv", [8]),
        ("datadog-tags.json", [8, 8]),
        ("azure-rows.json", [8, 8]),
        ("grafana-labels.csv", [8, 8]),
        ("aws-text.txt", [8, 8]),
    ],
)
def test_the_fields_that_services_document_name_the_jvm(file, expected):
    assert counts(report(ROOT / "tests/data/exports" / file)) == expected


def test_a_table_with_the_log_first_and_a_space_after_each_comma():
    rows = [f"{young(jvm, i)}, 12:00, web-{jvm}, main, gc" for jvm, i in TURNS]
    assert counts(report("-", input=shipping.plain(["_raw, _time, host, index, sourcetype", *rows], None))) == [12, 12]


def test_records_whose_spaces_are_all_no_break_ones():
    records = [json.dumps({"message": young(1, i).replace(" ", "\u00a0")}, ensure_ascii=False) for i in range(5)]
    assert counts(report("-", input=shipping.plain(records, None))) == [5]


def test_the_yaml_of_gcloud_is_refused_with_the_remedy():
    result = gcmeter("report", ROOT / "tests/data/exports/gcloud-default.yaml")
    assert result.returncode == 2 and "--format=json" in result.stderr


def by_worker():
    """Two JVMs in an export whose only known field is the same for both."""
    records = [{"host": "a", "labels": {"worker": f"w{jvm}"}, "message": young(jvm, i)} for jvm, i in TURNS]
    return shipping.plain(map(json.dumps, records), None)


def test_the_user_names_a_field_that_is_not_known():
    assert "--stream-field" in warnings(report("-", input=by_worker()))["several_jvms"]
    profile = report("-", "--stream-field", "labels.worker", input=by_worker())
    assert [(run["subject"]["origin"], run["pauses"]["count"]) for run in profile["runs"]] == [("w1", 12), ("w2", 12)]


@pytest.mark.parametrize(
    "command", [["report"], ["explain"], ["check", "--max", "pause_max=1s", "--candidate"], ["diff", "--after"]]
)
def test_a_stream_field_that_no_record_has_is_an_error(tmp_path, command):
    (export := tmp_path / "export.json").write_text(by_worker())
    before = ["--before", export] if command[0] == "diff" else []
    result = gcmeter(*command, export, *before, "--stream-field", "pod")
    assert result.returncode == 2 and "has the field pod" in result.stderr


@pytest.mark.parametrize("name", ["jdk25-g1", "jdk8-parallel"])
def test_copies_of_a_log_without_stamps_are_read_once(tmp_path, name):
    lines = [re.sub(r"\[[\d.]+s\]|2026\S+: |\d+\.\d{3}: ", "", line) for line in lines_of(name)]
    for file, part in [("a", lines[: 2 * len(lines) // 3]), ("b", lines)]:
        (tmp_path / file).write_text(shipping.plain(part, None))
    assert report(tmp_path)["pauses"] == json.loads(clean(name))[1]


def test_rotated_files_that_were_joined_in_the_order_of_their_names():
    files = {f"gc.log.{number}": [young(1, 30 * number + i) for i in range(30)] for number in range(12)}
    joined = [line for name in sorted(files) for line in files[name]]
    profile = report("-", input=shipping.plain(joined, None))
    assert (counts(profile), profile["pauses"]["bound"]) == ([360], "exact")
