"""However a log arrives, `gcmeter report` gives the same figures. The variations are random, with fixed seeds."""

import bz2
import gzip
import io
import json
import lzma
import random
import re
import tarfile
import zipfile

import pytest

from harness import ROOT, gcmeter, need_tool, output_of, parse_profile, report, sample, warnings

LOGS = sorted(path.stem for path in ROOT.glob("tests/data/logs/*.gz") if "epsilon" not in path.name)
UNIFIED = [name for name in LOGS if not name.startswith("jdk8")]
every_log = pytest.mark.parametrize("name", LOGS)
TIMELESS = ["pauses", "safepoints", "stalls", "triggers", "phases"]
ALL = [*TIMELESS, "subject", "start_time", "wall_ns", "heap", "utilisation", "worst_stops"]


@pytest.fixture
def figures(tmp_path):
    """Reports on files with these contents."""

    def of(*contents, fields=ALL, runs=1):
        paths = [tmp_path / f"file-{i}" for i in range(len(contents))]
        for path, content in zip(paths, contents):
            path.write_bytes(content)
        profile = report(*paths)
        assert len(profile["runs"]) == runs
        return {field: profile[field] for field in fields}

    return of


def each_line(change):
    return lambda log: b"".join(change(line) for line in log.splitlines(keepends=True))


def with_output_mixed_in(log):
    chance = random.Random(1)
    noise = [
        b"2026-01-01 10:00:00 [main] INFO started in [3 secs]\n",
        b"\tat a.B.c(B.java:1)\n",
        b"[1, 2, 3]\n",
        b"\xff\xfe caf\xe9\n",
    ]
    return each_line(lambda line: line + chance.choice(noise) * (chance.random() < 0.2))(log)


def with_decimal_commas(log):
    return re.sub(rb"(?<![\w.+-])(\d+)\.(\d+)(?=[msKM ,:\]\n])", rb"\1,\2", log)


def docker_json(line):
    return (
        json.dumps({"log": line.decode(), "stream": "stdout"}, separators=(",", ":")).replace(">", "\\u003e").encode()
        + b"\n"
    )


def cri_in_pieces(line):
    stamp = b"2026-01-01T10:00:00.123456789Z stdout "
    return stamp + b"F " + line if len(line) < 60 else stamp + b"P " + line[:50] + b"\n" + stamp + b"F " + line[50:]


FORMS = {
    "CRLF and BOM": lambda log: b"\xef\xbb\xbf" + log.replace(b"\n", b"\r\n"),
    "UTF-16": lambda log: log.decode().encode("utf-16"),
    "no last line end": bytes.rstrip,
    "a hole at the start": lambda log: bytes(300_000) + log,
    "decimal commas": with_decimal_commas,
    "output mixed in": with_output_mixed_in,
    "from a web page": lambda log: log.replace(b" ", b"\xc2\xa0"),
    "coloured": each_line(lambda line: b"\x1b[1;32m" + line[:-1] + b"\x1b[0m\n"),
    "docker": each_line(docker_json),
    "CRI": each_line(cri_in_pieces),
    "docker -t": each_line(lambda line: b"2026-01-01T10:00:00.123456789Z " + line),
    "compose": each_line(lambda line: b"app-1  | " + line),
    "kubectl": each_line(lambda line: b"[pod/app-5d/java] " + line),
    "journal": each_line(lambda line: b"Jan 01 10:00:00 host java[4711]: " + line),
    "Jenkins": each_line(lambda line: b"[2026-01-01T10:00:00.123Z] " + line),
    "service wrapper": each_line(lambda line: b"INFO   | jvm 1    | 2026/01/01 10:00:00 | " + line),
    "Cloud Foundry": each_line(lambda line: b"2026-01-01T10:00:00.12+0000 [APP/PROC/WEB/0] OUT " + line),
    "JSON lines": each_line(lambda line: json.dumps({"level": 6, "message": line.decode()[:-1]}).encode() + b"\n"),
    "gzip": gzip.compress,
    "xz in bzip2": lambda log: bz2.compress(lzma.compress(log, preset=0)),
    "zstd": lambda log: output_of([need_tool("zstd"), "-c"], input=log, text=False),
}


@every_log
def test_the_form_of_a_file_changes_nothing(figures, name):
    clean = figures(sample(name))
    assert clean["pauses"]["count"] > 0
    assert [form for form, change in FORMS.items() if figures(change(sample(name))) != clean] == []


DECORATORS = [
    lambda up: "2026-01-31T12:00:%06.3f+0100" % up,
    lambda up: "%.3fs" % up,
    lambda up: "%dms" % (1_800_000_000_000 + round(up * 1000)),
    lambda up: "%dms" % round(up * 1000),
    lambda up: "%dns" % (7e14 + round(up * 1e9)),
    lambda up: "host-1.example",
    lambda up: "4711",
]


@pytest.mark.parametrize("name", UNIFIED)
def test_decorators_change_nothing(figures, name):
    lines = re.findall(r"\[([\d.]+)s\]\[(\w+) *\]\[([\w,]+) *\] (.*)", sample(name).decode())
    chance = random.Random(name)
    for share in (0, 0.3, 0.6, 1):
        stamps = [decorator for decorator in DECORATORS if chance.random() < share]
        words = [index for index in (0, 1) if chance.random() < share]
        log = ""
        for uptime, *rest in lines:
            before = "".join(
                f"[{text}]" for text in [*(each(float(uptime)) for each in stamps), *(rest[i] for i in words)]
            )
            log += f"{before} {rest[2]}\n" if before else rest[2] + "\n"
        found, expected = (figures(each, fields=TIMELESS) for each in (log.encode(), sample(name)))
        if expected["stalls"]:
            # How stalls overlap depends on the clocks.
            found["stalls"]["covered_ns"] = expected["stalls"].setdefault("covered_ns", None)
        assert found == expected, log[:200]


def pieces(log, chance, overlap=False):
    """Cut before lines that have a stamp, as a JVM does."""
    starts = [match.start() for match in re.finditer(rb"^(\[|2026)", log, re.MULTILINE)]
    step = len(starts) // 4
    cuts = [0, *(starts[i * step + chance.randrange(step // 2)] for i in (1, 2, 3)), len(log)]
    extra = (lambda: chance.randrange(len(log) // 3)) if overlap else (lambda: 0)
    parts = [log[start : end + extra()] for start, end in zip(cuts, cuts[1:])]
    chance.shuffle(parts)
    return parts


@every_log
@pytest.mark.parametrize("overlap", [False, True], ids=["rotated", "overlapping"])
def test_a_set_of_files_in_any_order_is_one_log(figures, name, overlap):
    for seed in range(3):
        assert figures(*pieces(sample(name), random.Random(seed), overlap)) == figures(sample(name)), seed


@every_log
def test_a_second_copy_counts_only_inside_one_file_without_dates(figures, name):
    log = sample(name)
    once = figures(log)
    assert figures(log, log) == once
    if once["start_time"]:
        assert figures(log + log) == figures(log[: log.index(b"\n", len(log) // 2) + 1] + log) == once
        return
    twice = figures(log + log, runs=2)
    assert (twice["pauses"]["count"], twice["wall_ns"]) == (2 * once["pauses"]["count"], 2 * once["wall_ns"])
    assert twice["pauses"]["p50_ns"] == once["pauses"]["p50_ns"]


def test_the_logs_of_a_fleet_add_up(figures):
    dated = [name for name in LOGS if b"2026-" in sample(name)[:2000] and not name.startswith("jdk8")]
    parts = [part for name in dated for part in pieces(sample(name), random.Random(0))]
    expected = sum(figures(sample(name))["pauses"]["total_ns"] for name in dated)
    assert figures(*parts, runs=len(dated))["pauses"]["total_ns"] == expected


def test_a_missing_file_is_reported_and_left_out_of_the_wall_time(tmp_path):
    lines = sample("jdk11-serial.log").splitlines(keepends=True)
    (tmp_path / "a").write_bytes(b"".join(lines[: len(lines) // 3]))
    (tmp_path / "c").write_bytes(b"".join(lines[-len(lines) // 3 :]))
    profile = report(tmp_path / "a", tmp_path / "c")
    assert "file_missing" in warnings(profile)
    assert profile["wall_ns"] < report("-", input=sample("jdk11-serial.log").decode())["wall_ns"]


@every_log
def test_a_cut_never_invents_a_pause(name):
    log, chance = sample(name), random.Random(name)
    # Just inside the end of a duration, and anywhere.
    ends = [match.end() - chance.randrange(1, 9) for match in re.finditer(rb"Pause .*ms\n|secs\]", log)]
    earlier = 0
    for cut in sorted(chance.sample(ends, min(len(ends), 8)) + [chance.randrange(3000, len(log)) for _ in range(4)]):
        result = gcmeter("report", "-", "--json", "-", input=log[:cut].decode())
        whole_lines = gcmeter("report", "-", "--json", "-", input=log[: log.find(b"\n", cut) + 1].decode())
        total, most = (
            (parse_profile(each.stdout)["pauses"] or {}).get("total_ns", 0) for each in (result, whole_lines)
        )
        assert earlier <= total <= most, cut
        earlier = total
    assert earlier > 0


def archives(members):
    tar, zipped = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as one, zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as other:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            one.addfile(info, io.BytesIO(content))
            other.writestr(name, content)
    return tar.getvalue(), zipped.getvalue()


def test_archives(figures):
    log = sample("jdk25-g1.log")
    members = {f"logs/gc.log.{i}.gz": gzip.compress(part) for i, part in enumerate(pieces(log, random.Random(0)))}
    for archive in archives(members | {"README": b"hello\n", "dump.hprof": b"JAVA PROFILE 1.0.2\0"}):
        assert figures(archive) == figures(log)
        from_pipe = gcmeter("report", "-", "--json", "-", input=archive, text=False).stdout
        assert "README" in warnings(parse_profile(from_pipe))["files_skipped"]


def test_a_cut_archive_gives_what_it_has_and_says_so(tmp_path):
    packed = gzip.compress(sample("jdk25-genshen.log"))
    (tmp_path / "cut.gz").write_bytes(packed[: len(packed) * 3 // 4])
    profile = report(tmp_path / "cut.gz")
    assert profile["pauses"]["count"] > 0 and "file_damaged" in warnings(profile)


def many_names():
    names = (re.sub(r"\d", lambda digit: chr(ord("a") + int(digit[0])), str(i)) for i in range(20_000))
    return "".join(f"[1s][gc] GC(0) Concurrent {name} 1.000ms\n" for name in names).encode()


def nested(times):
    content = b"text"
    for _ in range(times):
        content = archives({"inner": content})[1]
    return content


@pytest.mark.parametrize(
    "make, hint",
    [
        (lambda: b"", "no GC data"),
        (lambda: b"[2026-01-01T10:00:00.000+0000][INFO] Using G1 as a name\n[GC Daemon] idle\n", "no GC data"),
        (lambda: random.Random(0).randbytes(100_000), "no GC data"),
        (lambda: b'<?xml version="1.0" ?>\n<verbosegc xmlns="http://www.ibm.com/j9/verbosegc">', "no GC data"),
        (lambda: b"[INFO ][memory ] Running with 32 bit heap.\n", "JRockit"),
        (lambda: b"FLR\0\0\0\0\x09" + bytes(100), "JFR 0.9"),
        (lambda: b'{"schema": 2, "subject": {}}', "newer gcmeter"),
        (lambda: b'{"schema": 1, "subject": {}, "wall_ns": "x"}', "wall_ns"),
        (lambda: b'{"schema": 1, "subject": {}, "utilisation": [{"window_ns": 1}]}', "minimum: it is missing"),
        (lambda: b'{"schema": 1, "later": ' + b"[" * 100_000, "nested"),
        (lambda: gzip.compress(b"x" * (17 << 20), 1), "16 MiB"),
        (lambda: b"[Incremental GC (CollectOnAllocation) 9K->1K, 0.0050000 secs]\n", "GraalVM"),
        (lambda: b"<AF[1]: Allocation Failure. need 528 bytes, 0 ms since last AF>\n", "IBM"),
        (many_names, "distinct phases"),
        (lambda: nested(6), "nested more than"),
    ],
)
def test_what_is_refused(tmp_path, make, hint):
    (tmp_path / "input").write_bytes(make())
    result = gcmeter("report", tmp_path / "input")
    assert (result.returncode, result.stdout) == (2, "")
    assert hint in result.stderr and str(tmp_path / "input") in result.stderr


def test_an_input_is_never_overwritten(tmp_path):
    (tmp_path / "gc.log").write_bytes(sample("jdk8-cms.log"))
    assert gcmeter("report", "gc.log", "--json", "./gc.log", cwd=tmp_path).returncode == 2
    assert (tmp_path / "gc.log").read_bytes() == sample("jdk8-cms.log")


@every_log
def test_the_text_fits_one_screen_and_a_profile_reads_back(tmp_path, name):
    path = ROOT / "tests/data/logs" / f"{name}.gz"
    text = output_of_report(path, "--json", tmp_path / "saved.json")
    assert len(text.splitlines()) <= 50 and max(map(len, output_of_report(path, "--all").splitlines())) <= 80
    assert output_of_report(tmp_path / "saved.json") == text
    assert report(tmp_path / "saved.json") == report(path)


def output_of_report(*arguments):
    result = gcmeter("report", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_profile_cannot_be_windowed():
    result = gcmeter("report", ROOT / "tests/data/formats/profile-1.json", "--from", "1s")
    assert result.returncode == 2 and "original" in result.stderr


def without_additions(new, old):
    if isinstance(old, dict):
        return {key: without_additions(new[key], value) for key, value in old.items()}
    return [without_additions(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new


def test_each_version_of_our_own_formats_opens():
    saved = ROOT / "tests/data/formats/profile-1.json"
    assert without_additions(report(saved), json.loads(saved.read_text())) == json.loads(saved.read_text())
    recorded = report(ROOT / "tests/data/formats/library-1.jfr")
    assert (recorded["pauses"]["count"], recorded["stalls"]["count"], len(recorded["phases"])) == (3, 3, 5)
