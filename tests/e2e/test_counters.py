"""`gcmeter counters`."""

import os
import re
import shutil
import struct

import pytest

import jdks
from harness import ROOT, THREADS, Child, gcmeter, need_jdk, output_of

SAMPLE = ROOT / "tests/data/hsperfdata/jdk17-g1.hsperfdata"


def parse(text):
    return dict(re.findall(r"^([\w.]+)=(.*)$", text, re.MULTILINE))


def to_big_endian(little):
    big = bytearray(little)
    big[4] = 0
    *_, offset, entries = header = struct.unpack_from("<iiqii", little, 8)
    struct.pack_into(">iiqii", big, 8, *header)
    for _ in range(entries):
        length, _, _, kind, data = entry = struct.unpack_from("<iii4si", little, offset)
        struct.pack_into(">iii4si", big, offset, *entry)
        if kind.startswith(b"J"):
            big[offset + data : offset + data + 8] = little[offset + data : offset + data + 8][::-1]
        offset += length
    return bytes(big)


@pytest.mark.parametrize("release", jdks.RELEASES)
def test_a_live_jvm_reads_as_in_jcmd(java, release):
    with Child(java("Scripted", release=release, collector="serial")) as jvm:
        jvm.do("gc")
        before = parse(gcmeter("counters", jvm.pid).stdout)
        theirs = parse(output_of([need_jdk(release).tool("jcmd"), jvm.pid, "PerfCounter.print"]))
        after = parse(gcmeter("counters", jvm.pid).stdout)
    # jcmd adds the fields of the header.
    assert set(after) == {name for name in theirs if not name.startswith("sun.perfdata.")}
    steady = {name: value for name, value in before.items() if after[name] == value}
    assert len(steady) > 100
    assert steady == {name: theirs[name] for name in steady}


def test_a_big_endian_file_reads_as_in_jstat(tmp_path):
    path = tmp_path / "big"
    path.write_bytes(to_big_endian(SAMPLE.read_bytes()))
    snap = [need_jdk().tool("jstat"), "-J-Djstat.showUnsupported=true", "-snap", f"file://{path}"]
    ours = parse(gcmeter("counters", path).stdout)
    assert ours == parse(gcmeter("counters", SAMPLE).stdout)
    assert len(ours) > 100 and ours.items() <= parse(output_of(snap)).items()


def test_a_glob_selects():
    assert gcmeter("counters", SAMPLE, "*.hrt.freq*").stdout == "sun.os.hrt.frequency=1000000000\n"
    nothing = gcmeter("counters", SAMPLE, "frequency")
    assert nothing.returncode == 2 and "no counter matches" in nothing.stderr


def test_standard_input():
    assert (
        gcmeter("counters", "-", input=SAMPLE.read_bytes(), text=False).stdout.decode()
        == gcmeter("counters", SAMPLE).stdout
    )


def test_a_cut_file_gives_what_precedes_the_cut_and_fails(tmp_path):
    (tmp_path / "cut").write_bytes(SAMPLE.read_bytes()[:4000])
    result = gcmeter("counters", tmp_path / "cut")
    assert result.returncode == 2 and "damaged" in result.stderr
    assert {}.items() < parse(result.stdout).items() < parse(gcmeter("counters", SAMPLE).stdout).items()


@pytest.mark.parametrize(
    "path, reason",
    [
        ("/dev/null", "empty"),
        ("/dev/zero", "not hsperfdata"),
        ("/", "directory"),
        ("/no/such/file", "No such file"),
        (ROOT / "LICENSE", "not hsperfdata"),
    ],
)
def test_other_files_are_refused(path, reason):
    result = gcmeter("counters", path)
    assert (result.returncode, result.stdout) == (2, "")
    assert reason in result.stderr and str(path) in result.stderr


def test_a_huge_file_is_refused(tmp_path):
    path = shutil.copyfile(SAMPLE, tmp_path / "huge")
    os.truncate(path, 1 << 36)
    assert "the limit" in gcmeter("counters", path).stderr


def test_a_number_may_be_a_file_or_a_process(java, tmp_path):
    with Child(java("Scripted")) as jvm, Child([THREADS]) as native:
        assert "not a HotSpot JVM" in gcmeter("counters", native.pid).stderr
        for pid in (jvm.pid, native.pid):
            shutil.copyfile(SAMPLE, tmp_path / str(pid))
        assert gcmeter("counters", native.pid, cwd=tmp_path).stdout == gcmeter("counters", SAMPLE).stdout
        assert "both a JVM and a file" in gcmeter("counters", jvm.pid, cwd=tmp_path).stderr
