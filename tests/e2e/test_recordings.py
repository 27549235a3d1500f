"""What a JVM's own recording says of the JVM."""

import pytest

from harness import output_of, phases, report


@pytest.mark.parametrize("collector, generational", [("genshen", True), ("shenandoah", False)])
def test_the_mode_of_shenandoah(java, tmp_path, collector, generational):
    recording = f"-XX:StartFlightRecording=filename={tmp_path}/gc.jfr"
    output_of(java(recording, "Churn", "300mb", "1", "16", release=25, collector=collector))
    subject = report(tmp_path / "gc.jfr")["subject"]
    assert (subject["collector"], subject["generational"]) == ("shenandoah", generational)


def test_the_version_may_follow_that_of_a_vendor(java, tmp_path):
    output_of(java(f"-XX:StartFlightRecording=filename={tmp_path}/gc.jfr", "Scripted"), input="gc\n")
    recording = (tmp_path / "gc.jfr").read_bytes()
    start = recording.index(b" for linux-")
    length = recording.index(b", built on", start) - start
    # The banner keeps its length, so that the file stays whole.
    vendors = recording.replace(recording[start : start + length], b" JRE (Zulu11.33) (11.0.4+11)".rjust(length))
    assert len(vendors) == len(recording)
    assert report("-", input=vendors, text=False)["subject"]["version"] == "11.0.4"


def test_pauses_of_different_kinds_are_not_averaged_together(java, tmp_path):
    recording = f"-XX:StartFlightRecording=filename={tmp_path}/gc.jfr"
    output_of(java(recording, "Scripted", collector="g1"), input="churn 300mb 1 16\ngc\n")
    assert {("GC Pause",), ("GC Pause (Full)",)} <= set(phases(report(tmp_path / "gc.jfr")))
