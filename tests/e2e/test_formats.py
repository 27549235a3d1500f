"""Profiles stay readable across releases, and what is generated from the code is up to date."""

import json
import re

import jsonschema
import pytest

from harness import BUILD, ROOT, gcmeter, output_of, report, run, sample

FORMATS = ROOT / "tests/data/formats"
GENERATED = {
    "schema": "schema/profile.schema.json",
    "types": "src/output/html/page/profile.d.ts",
    **{page: f"docs/reference/{page}.md" for page in ("findings", "metrics", "notes")},
}


def read(text):
    return json.loads(gcmeter("report", "-", "--json", "-", "--with-arguments", input=text).stdout)


@pytest.mark.parametrize("what", GENERATED)
def test_a_generated_file_is_up_to_date(what):
    assert (ROOT / GENERATED[what]).read_text() == output_of([BUILD / "gcmeter-describe", what]), "scripts/generate"


def test_every_kind_of_note_is_listed_once():
    sources = "".join(path.read_text() for path in ROOT.glob("src/**/*.?pp"))
    defined = sorted(re.findall(r'NoteKind \w+\{\s*"(\w+)"', sources))
    assert re.findall(r"^\| `(\w+)`", (ROOT / GENERATED["notes"]).read_text(), re.M) == defined
    assert len(set(defined)) == len(defined) > 30


def test_profiles_fit_the_released_schema(java):
    released = json.loads((FORMATS / "profile-1.schema.json").read_text())
    profiles = [run(java("Exhaust", "caught")).profile, run(["true"]).profile]
    profiles += [report("-", input=sample(name), text=False) for name in ("jdk25-genshen.log", "jdk25-g1.jfr")]
    for profile in profiles:
        jsonschema.validate(profile, released)


def holds(whole, part):
    """Whether `whole` has every value of `part`. It may have more fields, and no more items."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", ["profile-1-of-run.json", "profile-1-with-options.json"])
def test_a_released_profile_is_read_whole_and_gets_a_verdict(name):
    saved = json.loads((FORMATS / name).read_text())
    jsonschema.validate(saved, json.loads((ROOT / GENERATED["schema"]).read_text()))
    migrated = read(json.dumps(saved))
    assert holds(migrated, saved) and migrated["verdict"]["text"] and migrated["costs"]["stopped_ns"] > 0
    assert read(json.dumps(saved, sort_keys=True, indent=4)) == read(json.dumps(migrated)) == migrated


@pytest.mark.parametrize(
    "name, part", [("profile-1-with-memory.json", "memory"), ("profile-1-of-histograms.json", "heap_contents")]
)
def test_what_a_released_profile_says_of_memory_is_read_whole(name, part):
    saved = json.loads((FORMATS / name).read_text())
    assert saved[part] and holds(read(json.dumps(saved))[part], saved[part])


def test_the_recorders_released_file_has_the_split_before_a_kill():
    profile = report(FORMATS / "recorder-2-killed.jfr")
    assert (profile["ending"], profile["memory"]["direct_buffers"]) == ("killed_for_memory", 264)
    assert profile["findings"][0]["facts"]["use"] == "direct_buffers"


def test_words_and_fields_of_a_later_release_are_no_error():
    later = json.loads((FORMATS / "profile-1-of-run.json").read_text())
    for each in (later, *later["runs"]):
        each["subject"] |= {"runtime": "dalvik", "collector": "metronome"}
        each["worst_stops"][0]["cause"] = "page_faults"
        each["sources"][0]["kind"] = "memory"
        each["pauses"]["bound"] = "estimate"
    text = json.dumps(later | {"pools": [{"name": "old", "sizes": [1, None]}]})
    assert holds(read(text), later)
    assert re.search("dalvik, metronome.*Pauses +estimate", gcmeter("report", "-", input=text).stdout, re.S)
    assert "page_faults" in gcmeter("explain", "-", input=text).stdout
    assert gcmeter("check", "--candidate", "-", "--max", "pause_total=1h", input=text).returncode == 3


@pytest.mark.parametrize(
    "change, words",
    [
        ({"schema": 2, "pauses": []}, "needs a newer gcmeter"),
        ({"pauses": {"count": "many", "bound": "exact"}}, "pauses: count: it has the wrong type"),
        ({"safepoints": {}}, "safepoints: count: it is missing"),
        ({"wall_ns": -1}, "wall_ns: it is not a number in range"),
        ({"subject": {"collector": "\x1b[2J"}}, "subject: collector: it is not a word"),
    ],
)
def test_a_damaged_profile_is_refused_by_the_place(change, words):
    result = gcmeter(
        "report", "-", input=json.dumps(json.loads((FORMATS / "profile-1-of-run.json").read_text()) | change)
    )
    assert result.returncode == 2 and words in result.stderr


def test_a_finding_keeps_the_facts_of_its_sentence():
    full = "[{0}.000s][info][gc] GC({0}) Pause Full (G1 Compaction Pause) 250M->200M(256M) 900.000ms\n"
    findings = {each["code"]: each for each in report("-", input="".join(map(full.format, (1, 2, 3))))["findings"]}
    assert findings["full_collections"]["evidence"].startswith("3 full collections paused the application for 2.70 s")
    assert {"count": 3, "paused_ns": 2_700_000_000}.items() <= findings["full_collections"]["facts"].items()
