"""Faults that people have reported, and real applications. The logs of Tomcat, ZooKeeper and H2 are real, and the
others are sketches of a signature."""

import json
import lzma
import os
import re
import sys

import pytest

import jdks
from harness import GCMETER, ROOT, codes, execute, gcmeter, need_jdk, need_tool, report, run

sys.path.append(str(ROOT / "bench"))
from application_cases import CASES  # noqa: E402
from applications import Suite, first_finding  # noqa: E402
from real_programs import TOMCAT_EXAMPLES  # noqa: E402

FOLDER = ROOT / "tests/data/field"


def first(name):
    return report(FOLDER / f"{name}.log.xz")["findings"][0]


@pytest.mark.parametrize(
    "name, code, advice",
    [
        ("biased-locks-storm", "other_operation", "-XX:-UseBiasedLocking"),
        ("class-loader-roots-8", "root_scanning", "class loaders"),
        ("class-unloading-remark-17", "class_unloading", "fewer classes"),
        ("cms-cycles-futile", "futile_cycles", "-XX:CMSInitiatingOccupancyFraction=70"),
        ("cms-fragmentation", "fragmentation", "-XX:+UseG1GC"),
        ("cms-starts-late", "late_marking", "-XX:CMSInitiatingOccupancyFraction=55"),
        ("fixed-young-8-large", "young_too_large", "-XX:NewSize=1536m"),
        ("g1-marking-late-8", "late_marking", "-XX:InitiatingHeapOccupancyPercent=45"),
        ("heap-just-over-32g-21", "compressed_oops_lost", "-Xmx31g"),
        ("log-write-real-only-cms", "log_io", "fast local disk"),
        ("mixed-behind-17", "mixed_behind", "-XX:G1HeapWastePercent=2"),
        ("openj9-soft-references", "reference_processing", "fewer soft and weak references"),
        ("pause-goal-too-low-8-long", "young_too_small", "-XX:MaxGCPauseMillis=200"),
        ("remembered-sets-young-17", "remembered_sets", "old arrays"),
        ("slow-leak-nightly-gc", "live_set_growing", "this is a leak"),
        ("string-dedup-fixup-11", "string_deduplication", "-XX:-UseStringDeduplication"),
        ("string-table-parnew", "string_table", "String.intern()"),
        ("swap-cms-remark", "swapping", "Turn swap off"),
        ("zgc-stalls-spikes", "allocation_stalls", "-XX:ZAllocationSpikeTolerance=5"),
        ("tomcat-session-leak", "live_set_growing", "still loading data"),
        ("tomcat-young-4m", "young_too_small", "-XX:MaxNewSize=288m"),
        ("zookeeper-serial", "collector_unsuited", "-XX:+UseG1GC"),
    ],
)
def test_the_reason_comes_first_with_a_cure_that_needs_no_more_memory(name, code, advice):
    finding = first(name)
    assert finding["code"] == code and advice in " ".join([finding["remedy"], *finding["options"]])
    assert "new_heap_bytes" not in finding["facts"]


@pytest.mark.parametrize(
    "path", [*FOLDER.glob("*healthy*"), FOLDER / "tomcat-heap-too-large.log.xz"], ids=os.path.basename
)
def test_a_look_alike_is_healthy(path):
    assert report(path)["verdict"]["state"] == "healthy"


def test_a_leak_has_its_rate_and_the_time_that_is_left():
    facts = first("slow-leak-nightly-gc")["facts"]
    # The floor rises by 390 MiB a night, and 12.4 GiB are free.
    assert facts["reading"] == "leak" and facts["hourly_bytes"] == pytest.approx((390 << 20) / 24, rel=0.1)
    assert facts["full_in_ns"] == pytest.approx(32 * 86400e9, rel=0.1)


def test_growth_in_a_short_run_has_both_readings():
    finding = first("tomcat-session-leak")
    assert finding["facts"]["reading"] == "growing" and "it leaks" in finding["remedy"]


def test_data_that_is_replaced_bit_by_bit_does_not_get_a_vast_heap():
    assert first("zookeeper-g1")["facts"]["new_heap_bytes"] <= 4 << 30


def fulls(heap, left, gap=1):
    head = f"[0.005s][info][gc] Using Parallel\n[0.005s][info][gc,init] Heap Max Capacity: {heap}M\n"
    line = "[{}.000s][info][gc] GC({}) Pause Full (Ergonomics) {}M->{}M({}M) 900.0ms\n"
    return head + "".join(line.format(gap * (i + 1), i, heap, each, heap) for i, each in enumerate(left))


@pytest.mark.parametrize("heap, advised, has_a_word", [(18, "31g", False), (30, "60g", True)])
def test_advice_crosses_32_gib_only_with_a_word(heap, advised, has_a_word):
    [finding] = report("-", input=fulls(heap << 10, [(heap << 10) * 4 // 5] * 9))["findings"]
    assert (finding["options"][-1], "32 GiB" in finding["evidence"]) == (f"-Xmx{advised}", has_a_word)


def test_growth_that_levels_off_is_no_leak():
    steady = [200 + 12 * i for i in range(40)]
    slowing = [round(700 - 500 / (1 + i / 6)) for i in range(40)]
    assert "live_set_growing" in codes(report("-", input=fulls(1024, steady, gap=300)))
    assert "live_set_growing" not in codes(report("-", input=fulls(1024, slowing, gap=300)))


def test_each_costly_operation_gets_its_own_remedy():
    line = '[{}.000s][info][safepoint] Safepoint "{}", Reaching safepoint: 5 ns, Total: {}000000 ns\n'
    log = line.format(2, "HeapDumper", 900) + "".join(line.format(3 + i, "ThreadDump", 60) for i in range(12))
    remedy = report("-", input="[0.005s][info][gc] Using G1\n" + log)["findings"][0]["remedy"]
    assert "heap dumps" in remedy and "For ThreadDump: " in remedy


@pytest.mark.parametrize(
    "record, failure",
    [
        ("[GC pause (G1 Evacuation Pause) (young)-- 900M->950M(1000M), 0.5 secs]", "evacuation failure"),
        ("[GC (Allocation Failure) --[PSYoungGen: 9K->9K(10K)] 90K->95K(100K), 0.5 secs]", "promotion failure"),
    ],
)
def test_two_dashes_are_a_failure_on_jdk_8(record, failure):
    assert report("-", input=f"1.000: {record}\n")["worst_stops"][0]["pauses"][0]["failure"] == failure


def test_javac_takes_the_line_that_it_is_given(tmp_path):
    javac = [need_jdk(17).tool("javac"), "-d", tmp_path, "-J-XX:MaxMetaspaceSize=3m", ROOT / "workloads/Churn.java"]
    failed = run([javac[0], "-J-Xlog:gc*:file=gc.log", *javac[1:]], "--no-log", cwd=tmp_path)
    (tmp_path / "run.json").write_text(json.dumps(failed.profile))
    [line] = {
        each["launcher"]["line"]
        for each in report(tmp_path / "run.json", tmp_path / "gc.log")["findings"]
        if each["options"]
    }
    assert failed.returncode != 0 and line.startswith("-J-XX:MetaspaceSize=")
    assert execute([*javac, *line.split()]).returncode == 0


@pytest.mark.parametrize(
    "main, line",
    [
        ("org.apache.spark.deploy.SparkSubmit", "--driver-memory 416m --driver-java-options '-Xms416m'"),
        ("org.codehaus.plexus.classworlds.launcher.Launcher", 'export MAVEN_OPTS="$MAVEN_OPTS -Xms416m -Xmx416m"'),
        ("org.gradle.launcher.daemon.bootstrap.GradleDaemon", "org.gradle.jvmargs=-Xms416m -Xmx416m"),
        ("org.apache.catalina.startup.Bootstrap", 'export CATALINA_OPTS="$CATALINA_OPTS -Xms416m -Xmx416m"'),
    ],
)
def test_options_are_written_the_way_of_the_launcher(classes, tmp_path, main, line):
    package, name = main.rsplit(".", 1)
    body = 'public static void main(String[] a) throws Exception { Class.forName("Exhaust")'
    body += '.getMethod("main", String[].class).invoke(null, (Object) a); }'
    (tmp_path / f"{name}.java").write_text(f"package {package}; public class {name} {{ {body} }}")
    jdk = need_jdk(17)
    assert execute([jdk.tool("javac"), "-d", tmp_path, tmp_path / f"{name}.java"]).returncode == 0
    result = run([jdk.tool("java"), "-XX:+UseG1GC", "-Xmx100m", "-cp", f"{tmp_path}:{classes}", main, "huge"])
    assert f"\n         {line}\n" in result.stderr


@pytest.mark.alone
def test_tomcat_with_a_tiny_young_generation_is_told_so_and_the_advice_works(tmp_path):
    need_tool("wrk")
    need_jdk(17)
    if not TOMCAT_EXAMPLES.exists():
        pytest.skip("needs the package tomcat10-examples")
    [case] = (each for each in CASES if each.title == "tomcat-17-young-2m")
    suite = Suite(str(GCMETER), tmp_path, seconds=6, busy=0, jdks=jdks)
    figures, folder = suite.run(case, [])
    before = report(folder / "gc.log")
    assert figures and codes(before)[0] == "young_too_small"
    assert (
        '\n         export CATALINA_OPTS="$CATALINA_OPTS -XX:NewSize='
        in gcmeter("report", folder / "gc.log", folder / "recorded").stdout
    )
    figures, folder = suite.run(case, first_finding(before)["options"])
    assert figures and report(folder / "gc.log")["pauses"]["count"] < before["pauses"]["count"] / 5


def test_a_service_that_goes_to_g1_gets_the_room_that_g1_needs():
    finding = first("zookeeper-serial-half-full-11")
    assert finding["code"] == "collector_unsuited" and "-XX:+UseG1GC" in finding["options"]
    assert finding["facts"]["new_heap_bytes"] == pytest.approx(2.5 * 650 * 2**20, rel=0.15)


def test_a_mixed_pause_without_room_is_not_told_to_take_more_regions():
    log = lzma.decompress((FOLDER / "mixed-behind-17.log.xz").read_bytes()).decode()
    for failed in re.findall(r"(GC\(\d+\)) To-space exhausted", log):
        log = log.replace(f"{failed} Pause Young (Normal)", f"{failed} Pause Young (Mixed)")
    profile = report("-", input=log)
    assert "mixed_behind" not in codes(profile) and "new_heap_bytes" in profile["findings"][0]["facts"]


def test_an_all_clear_says_when_concurrent_cycles_ran_for_much_of_the_time():
    verdict = report(FOLDER / "tomcat-busy-cycles-25.log.xz")["verdict"]
    assert verdict["state"] == "healthy" and "Its cycles also used CPU" in verdict["text"]
    assert "cycles" not in report(FOLDER / "tomcat-heap-too-large.log.xz")["verdict"]["text"]


def test_a_steady_leak_does_not_seem_to_halt_between_two_close_readings():
    assert first("class-leak-few-readings-17")["code"] == "class_leak"


def test_a_heap_of_six_regions_gets_more_room_and_no_smaller_young_generation():
    finding = first("h2-six-regions-17")
    assert (finding["code"], finding["options"]) == ("heap_exhausted", ["-Xms288m", "-Xmx288m"])
