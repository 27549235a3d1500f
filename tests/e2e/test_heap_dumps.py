"""Heap dumps, histograms and reference chains of real JVMs. The JVM's own histogram is the reference."""

import gzip
import json
import re
import subprocess

import pytest

from harness import Child, codes, execute, gcmeter, need_jdk, output_of, report, warnings

COUNT = 60_000
MIB = 1 << 20


def jcmd(jvm, *arguments, release=None):
    return output_of([need_jdk(release).tool("jcmd"), jvm.pid, *arguments])


def dump_of(java, folder, kind, *options, release=None, collector="g1"):
    with Child(java(*options, "Leaks", kind, COUNT, release=release, collector=collector)) as jvm:
        jcmd(jvm, "GC.heap_dump", folder / "heap.hprof", release=release)
    return folder / "heap.hprof"


def classes(profile):
    return {each["class"]: each for each in profile["heap_contents"]["classes"]}


@pytest.mark.parametrize(
    "release, collector, options, layout",
    [
        (8, "parallel", [], "12-byte headers, 4-byte references, aligned to 8"),
        (8, "g1", ["-XX:-UseCompressedOops"], "16-byte headers, 8-byte references, aligned to 8"),
        (11, "serial", ["-XX:ObjectAlignmentInBytes=16"], "12-byte headers, 4-byte references, aligned to 16"),
        (17, "zgc", [], "12-byte headers, 8-byte references, aligned to 8"),
        (21, "shenandoah", [], "12-byte headers, 4-byte references, aligned to 8"),
        (25, "g1", ["-XX:+UseCompactObjectHeaders"], "8-byte headers, 4-byte references, aligned to 8"),
    ],
)
def test_the_classes_are_those_of_the_jvms_own_histogram(java, tmp_path, release, collector, options, layout):
    with Child(java(*options, "Leaks", "map", COUNT, release=release, collector=collector)) as jvm:
        jcmd(jvm, "GC.heap_dump", tmp_path / "heap.hprof", release=release)
        (tmp_path / "histogram").write_text(jcmd(jvm, "GC.class_histogram", release=release))
    dumped, counted = report(tmp_path / "heap.hprof"), report(tmp_path / "histogram")
    assert dumped["heap_contents"]["layout"].startswith(layout)
    total = int(re.search(r"Total +\d+ +(\d+)", (tmp_path / "histogram").read_text())[1])
    assert counted["heap_contents"]["bytes"] == total
    ours, theirs = classes(dumped), classes(counted)
    assert ours["Leaks$Cart"]["count"] == COUNT and ours["Leaks$Cart"] == theirs["Leaks$Cart"]
    # A dump leaves out the classes of the JDK's archive that were never loaded, and the JVM's filler.
    large = [name for name, each in theirs.items() if each["bytes"] > total / 100]
    for name in set(large) - {"java.lang.Class", "int[]", "jdk.internal.vm.FillerElement[]"}:
        assert ours[name]["bytes"] == pytest.approx(theirs[name]["bytes"], rel=0.01), name
    assert "is kept by `Leaks$Shop.carts`, a ConcurrentHashMap of 60,000 Leaks$Cart" in dumped["verdict"]["text"]
    assert dumped["heap_contents"]["holders"][0]["path"] == ["Leaks.shops", "Leaks$Shop.carts"]


@pytest.mark.parametrize(
    "kind, field, holder",
    [
        ("listeners", "Leaks$Shop.listeners", "java.util.ArrayList"),
        ("set", "Leaks.seen", "java.util.HashSet"),
        ("tree", "Leaks.sorted", "java.util.TreeMap"),
        ("ordered", "Leaks.recent", "java.util.LinkedHashMap"),
        ("list", "Leaks.history", "java.util.LinkedList"),
        ("queue", "Leaks.backlog", "java.util.concurrent.ConcurrentLinkedQueue"),
        ("shared", "Leaks.shared", "Leaks$Cart"),
        ("chain", "Leaks.head", "Leaks$Link"),
        ("text", "Leaks.journal", "java.lang.StringBuilder"),
        ("threads", "the thread local in Leaks.perThread", "java.util.ArrayList"),
        ("loaders", "Leaks.plugins", None),
        ("finalizers", "java.lang.ref.Finalizer", None),
    ],
)
def test_the_first_holder_has_the_field_that_leaks(java, tmp_path, kind, field, holder):
    profile = report(dump_of(java, tmp_path, kind))
    first = profile["heap_contents"]["holders"][0]
    assert any(field in step for step in first["path"]) and holder in (None, first["class"])
    assert first["retained_bytes"] > 12 * MIB and codes(profile) == ["heap_holder"]
    assert "cannot show that anything leaks" in profile["findings"][0]["evidence"]
    kinds = {"threads": "thread_locals", "loaders": "class_loaders", "finalizers": "finalizer_queue"}
    assert kinds.get(kind, "structure") in [each["kind"] for each in profile["heap_contents"]["holders"]]
    if kind == "threads":
        assert first["count"] == 100 and first["path"][0].startswith('the thread "worker-\u00e4\u4e16-')


def test_what_only_soft_references_keep_is_no_leak(java, tmp_path):
    profile = report(dump_of(java, tmp_path, "soft"))
    contents = profile["heap_contents"]
    assert (
        classes(profile)["Leaks$Cart"]["count"] == COUNT and contents["bytes"] - contents["reachable_bytes"] > 12 * MIB
    )
    assert profile["verdict"]["state"] == "unjudged"


def test_the_dump_of_an_error_names_the_thread(java, tmp_path):
    options = ["-Xmx48m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=oom.hprof", "-Xlog:gc*:file=gc.log"]
    execute(java(*options, "Leaks", "endless", 0), cwd=tmp_path)
    for files in (["oom.hprof"], ["gc.log", "oom.hprof"]):
        profile = report(*files, cwd=tmp_path)
        thread = profile["heap_contents"]["failed_thread"]
        assert thread["name"] == "main" and thread["stack"][-2:] == ["Leaks.leak", "Leaks.main"]
        assert len(profile["runs"]) == 1 and "out_of_memory" in codes(profile)
        assert "`Leaks$Shop.carts`" in profile["verdict"]["text"]
        assert profile["findings"][0]["options"] == [], "no heap is large enough for a leak"


@pytest.fixture
def two_of_each(java, tmp_path):
    with Child(java("Leaks", "map", COUNT)) as jvm:
        for name in ("first", "second"):
            jcmd(jvm, "GC.heap_dump", "-gz=1", tmp_path / f"{name}.hprof.gz")
            histogram = output_of([need_jdk().tool("jmap"), "-histo:live", jvm.pid])
            (tmp_path / f"{name}.txt").write_text(histogram)
            jvm.do("")
    return tmp_path


def test_two_dumps_or_histograms_show_what_grew(two_of_each):
    # Dumps have times, by which they are put in order.
    dumps = report("second.hprof.gz", "first.hprof.gz", cwd=two_of_each)
    histograms = report("first.txt", "second.txt", cwd=two_of_each)
    for profile in (dumps, histograms):
        cart = classes(profile)["Leaks$Cart"]
        assert cart["count"] == 2 * COUNT and cart["growth_bytes"] == cart["bytes"] / 2
    holder = dumps["heap_contents"]["holders"][0]
    assert holder["growth_bytes"] == pytest.approx(holder["retained_bytes"] / 2, rel=0.02)
    text = gcmeter("diff", "--before", "first.txt", "--after", "second.txt", cwd=two_of_each).stdout
    assert "byte[] grew most" in " ".join(text.split()) and "Leaks$Cart" in text
    arguments = ["--before", "first.hprof.gz", "--after", "second.hprof.gz", "--json", "-"]
    difference = json.loads(gcmeter("diff", *arguments, cwd=two_of_each).stdout)
    assert difference["heap_contents"]["holders"][0]["growth_bytes"] == holder["growth_bytes"]


def test_a_histogram_as_people_save_it(two_of_each):
    clean = (two_of_each / "first.txt").read_text()
    expected = report("-", input=clean)["heap_contents"]["classes"]
    (two_of_each / "windows.txt").write_text(f"4711:\n{clean}".replace("\n", "\r\n"), encoding="utf-16")
    assert report(two_of_each / "windows.txt")["heap_contents"]["classes"] == expected
    head = report("-", input="".join(clean.splitlines(True)[:12]))
    assert head["heap_contents"]["partial"] and head["heap_contents"]["classes"] == expected[:10]


@pytest.mark.parametrize("release", [8, 17])
def test_histograms_inside_a_log(java, tmp_path, release):
    log = ["-Xlog:gc*,gc+classhisto*=trace:file=gc.log"]
    if release == 8:
        log = ["-Xloggc:gc.log", "-XX:+PrintGCDetails", "-XX:+PrintClassHistogramAfterFullGC"]
    with Child(java(*log, "Leaks", "map", 9000, release=release, collector="serial"), cwd=tmp_path) as jvm:
        for _ in range(3):
            jcmd(jvm, "GC.run", release=release)
            jvm.do("")
        jvm.communicate()
    profile = report(tmp_path / "gc.log")
    cart = classes(profile)["Leaks$Cart"]
    assert (cart["count"], cart["growth_bytes"]) == (27000, cart["bytes"] / 3 * 2) and profile["pauses"]["count"] >= 3


def test_a_log_a_dump_and_a_recording_name_the_leak(java, tmp_path):
    recording = "-XX:StartFlightRecording=filename=leak.jfr,settings=profile,path-to-gc-roots=true"
    options = ["-Xmx96m", "-Xlog:gc*:file=gc.log", recording]
    with Child(java(*options, "Leaks", "slow", 45000, collector="serial"), cwd=tmp_path) as jvm:
        jcmd(jvm, "GC.heap_dump", tmp_path / "heap.hprof")
        jvm.communicate()
    printed = output_of([need_jdk().tool("jfr"), "print", "--events", "OldObjectSample", tmp_path / "leak.jfr"])
    first = report(tmp_path / "leak.jfr")["leak_paths"][0]
    assert "Leaks$Shop.carts" in first["path"]
    assert 0 < first["samples"] <= printed.count("carts : ")
    assert "Leaks.shops" in gcmeter("report", tmp_path / "leak.jfr").stdout


def test_a_leak_in_a_log_gets_its_holder_from_the_dump(java, tmp_path):
    line = "[{}.000s][info][gc] GC({}) Pause Full (Allocation Failure) {}M->{}M(128M) 20.000ms\n"
    (tmp_path / "gc.log").write_text("".join(line.format(60 * i, i, 120, 20 + 2 * i) for i in range(1, 30)))
    profile = report(tmp_path / "gc.log", dump_of(java, tmp_path, "map"))
    [leak] = [finding for finding in profile["findings"] if finding["code"] in ("live_set_growing", "heap_holder")]
    assert leak["facts"]["holder"] == "Leaks$Shop.carts" and leak["facts"]["full_in_ns"] > 0


def test_cut_damaged_and_foreign_dumps(java, tmp_path):
    whole = dump_of(java, tmp_path, "map").read_bytes()
    for name, data in (("cut", whole[: len(whole) // 2]), ("cut.gz", gzip.compress(whole, 1)[:-300_000])):
        (tmp_path / name).write_bytes(data)
        profile = report(tmp_path / name)
        assert profile["heap_contents"]["partial"] and "snapshot_cut" in warnings(profile)
        assert 0 < classes(profile)["Leaks$Cart"]["count"] <= COUNT and profile["heap_contents"]["holders"] == []
        assert profile["verdict"]["text"].startswith("The heap has at least")
    middle = len(whole) // 2
    for data, words in (
        (whole[:middle] + b"\xee" * 4096 + whole[middle + 4096 :], "the heap dump is damaged"),
        (whole[:40], "cut short before its first object"),
        (whole.replace(b"1.0.2", b"1.0.3", 1), "Android"),
        (b"\x00\x12portable heap dump" + bytes(99), "OpenJ9"),
    ):
        (tmp_path / "bad").write_bytes(data)
        result = gcmeter("report", tmp_path / "bad")
        assert result.returncode == 2 and words in result.stderr


def test_no_data_of_the_application_is_in_any_output_and_no_file_stays(java, tmp_path, monkeypatch):
    dump = dump_of(java, tmp_path, "map")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    assert b"tOpSeCrEt" in dump.read_bytes()
    with open(dump, "rb") as file, subprocess.Popen(["cat"], stdin=file, stdout=subprocess.PIPE) as pipe:
        text = gcmeter("report", "-", "--all", "--json=p.json", "--html=p.html", stdin=pipe.stdout, cwd=tmp_path).stdout
    outputs = [text, (tmp_path / "p.json").read_text(), (tmp_path / "p.html").read_text()]
    assert all("Leaks$Shop.carts" in each and "tOpSeCrEt" not in each for each in outputs)
    assert (
        list(scratch.iterdir()) == []
        and report(tmp_path / "p.json")["heap_contents"] == json.loads(outputs[1])["heap_contents"]
    )
