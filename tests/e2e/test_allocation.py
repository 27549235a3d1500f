"""Who allocates and who leaks, against the JDK's own reader of the same recording."""

import collections
import json
import re

import pytest

from harness import gcmeter, need_jdk, output_of, report

WEIGHTS = {
    "jdk.ObjectAllocationSample": "weight",
    "jdk.ObjectAllocationInNewTLAB": "tlabSize",
    "jdk.ObjectAllocationOutsideTLAB": "allocationSize",
}


def record(java, path, *program, release):
    output_of(java("-Xmx256m", f"-XX:StartFlightRecording=filename={path},settings=profile", *program, release=release))
    return report(path)


def site_of(event):
    frames = (event["stackTrace"] or {"frames": []})["frames"]
    methods = [frame["method"] for frame in frames if not frame["method"]["hidden"]]
    names = [f"{method['type']['name'].replace('/', '.')}.{method['name']}" for method in methods]
    outside = [name for name in names if not re.match(r"(javax?|jdk|sun|com\.sun)\.", name)]
    return (outside or names or ["(not recorded)"])[0]


@pytest.mark.parametrize("release", [11, 21])
def test_sites_have_the_weights_that_jfr_prints(java, tmp_path, release):
    path = tmp_path / "run.jfr"
    profile = record(java, path, "Churn", "300mb", "1", "8", release=release)
    printed = output_of(
        [need_jdk(21).tool("jfr"), "print", "--json", "--stack-depth", "64", "--events", ",".join(WEIGHTS), path]
    )
    theirs, ours = collections.Counter(), collections.Counter()
    for event in json.loads(printed)["recording"]["events"]:
        theirs[site_of(event["values"])] += event["values"][WEIGHTS[event["type"]]]
    for site in profile["allocation_sites"]:
        ours[site["method"]] += site["bytes"]
    assert ours == theirs and ours.most_common(1)[0][0].startswith("Churn")
    assert sum(each["bytes"] for each in profile["allocation_classes"]) == sum(theirs.values())
    assert (
        0 < sum(frame["bytes"] for frame in profile["allocation_tree"] if frame["depth"] == 0) <= sum(theirs.values())
    )
    assert report(path, path)["allocation_sites"] == profile["allocation_sites"]


def test_a_leak_is_named(java, tmp_path):
    profile = record(java, tmp_path / "run.jfr", "-Xms256m", "Situations", "leak", release=21)
    suspect = profile["leak_suspects"][0]
    assert (suspect["method"], suspect["class"]) == ("Situations.leak", "byte[]")


def test_the_caller_of_system_gc_is_named(java, tmp_path):
    path = tmp_path / "run.jfr"
    profile = record(java, path, "Situations", "explicit", release=21)
    [caller] = profile["system_gc_callers"]
    assert caller["count"] == 12 and caller["name"] in gcmeter("report", path).stdout
