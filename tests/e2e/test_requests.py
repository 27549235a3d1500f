"""`report --requests` on a simulated server, whose times without stops are known, and on a real Tomcat."""

import datetime
import gzip
import json
import subprocess
import sys
from dataclasses import dataclass
from random import Random

import pytest

from harness import GCMETER, MS, ROOT, gcmeter, need_jdk, need_tool, output_of, report

sys.path.append(str(ROOT / "bench"))
from real_programs import Launch, shop_context, started_tomcat, wait_for  # noqa: E402

EPOCH = 1_798_700_000
SECONDS = 60
PLAIN = ["--request-start", "start", "--request-duration", "took:s"]


def stops_of(seed, length, every=2.0):
    random, stops = Random(seed), [(0.0, 0.0)]
    while stops[-1][1] < SECONDS:
        start = stops[-1][1] + every * random.uniform(0.5, 1.5)
        stops.append((start, start + length * random.uniform(0.6, 1.4)))
    return stops[1:]


def date(seconds, form="%Y-%m-%dT%H:%M:%S.%f"):
    text = datetime.datetime.fromtimestamp(EPOCH + seconds, datetime.UTC).strftime(form)
    return text[:-3] if form.endswith("%f") else text


def gc_log(stops, dates=True, collector="G1", stalls=()):
    def stamp(at):
        return (f"[{date(at)}+0000]" if dates else "") + f"[{at + 1:.3f}s][info]"

    lines = [(-1, f"{stamp(-1)}[gc] Using {collector}\n"), (SECONDS + 9, f"{stamp(SECONDS + 9)}[gc,heap,exit] Heap\n")]
    for number, (start, end) in enumerate(stops):
        pause = "Pause Young (Normal) (G1 Evacuation Pause) 500M->100M(1024M)"
        pause = f"[gc] GC({number}) {pause}" if collector == "G1" else f"[gc,phases] GC({number}) Pause Mark Start"
        lines.append((end, f"{stamp(end)}{pause} {1000 * (end - start):.3f}ms\n"))
    for start, end in stalls:
        lines.append((end, f"{stamp(end)}[gc] Allocation Stall (worker) {1000 * (end - start):.3f}ms\n"))
    return "".join(line for _, line in sorted(lines))


@dataclass
class Load:
    """One thread serves requests in turn. A slow back end holds a request up, and no other."""

    seed: int = 1
    rate: float = 300
    busy_share: float = 0.15
    slow_share: float = 0
    burst: int = 0

    def served(self, stops):
        """For each request: when it came, when the server took it up, and when it was answered."""
        random, now, free, coming, requests = Random(self.seed), 0.0, 0.0, list(stops), []
        while now < SECONDS:
            before, now = now, now + random.expovariate(self.rate)
            for _ in range(1 + (self.burst if int(now / 1.7) > int(before / 1.7) else 0)):
                work, waits = random.uniform(0.5, 1.5) * self.busy_share / self.rate, random.random() < self.slow_share
                while coming and coming[0][1] <= max(free, now):
                    coming.pop(0)
                taken = coming[0][1] if coming and coming[0][0] <= max(free, now) else max(free, now)
                free = taken + work + sum(end - start for start, end in coming[:1] if taken < start < taken + work)
                end = free + (0.15 if waits else 0)
                requests.append((now, taken, max([end, *(to for start, to in coming[:3] if start < end < to)])))
        return requests


def p99(requests):
    return 1e9 * sorted(end - start for start, _, end in requests)[len(requests) * 99 // 100]


def table(requests, offset=0.0):
    return "start,took\n" + "".join(f"{EPOCH + start + offset:.6f},{end - start:.6f}\n" for start, _, end in requests)


@pytest.fixture
def join(tmp_path):
    def of(log, requests, *arguments):
        (tmp_path / "gc.log").write_text(log)
        (tmp_path / "requests").write_bytes(requests if isinstance(requests, bytes) else requests.encode())
        return report(tmp_path / "gc.log", "--requests", tmp_path / "requests", *arguments)["requests"]

    return of


LONG = stops_of(1, 0.1)
SERVED = Load().served(LONG)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "load, length, blame",
    [
        ({}, 0.1, "gc"),
        ({"busy_share": 0.7}, 0.1, "gc"),
        ({"slow_share": 0.03}, 0.5, "gc"),
        ({"slow_share": 0.03}, 0.03, "not_gc"),
        ({"slow_share": 0.03}, 0.001, "not_gc"),
        ({"burst": 200}, 0.01, "not_gc"),
    ],
)
def test_p99_without_stops_is_that_of_the_same_server_without_them(join, load, length, blame, seed):
    stops, server = stops_of(seed, length), Load(seed, **load)
    requests = server.served(stops)
    Random(seed).shuffle(requests)
    answer = join(gc_log(stops), table(requests), *PLAIN)
    assert (answer["blame"], answer["count"]) == (blame, len(requests))
    assert answer["latency"]["p99_ns"] == pytest.approx(p99(requests), rel=0.02)
    assert answer["without_stops"]["p99_ns"] == pytest.approx(p99(server.served([])), rel=0.25, abs=2 * MS)
    assert (answer["slowest_met_share"] > 0.9) == (blame == "gc")
    for latency in answer["latency"], answer["without_stops"]:
        assert sum(each["count"] for each in latency["histogram"]) == len(requests)


@pytest.mark.parametrize("offset", [0, 2, -2, 0.03, 45])
def test_a_clock_that_is_off_is_found(join, offset):
    answer = join(gc_log(LONG), table(SERVED, offset), *PLAIN)
    assert answer["blame"] == "gc" and answer["clock_offset_ns"] == pytest.approx(-offset * 1e9, abs=5 * MS)
    assert answer["without_stops"]["p99_ns"] < 4 * MS


@pytest.mark.parametrize(
    "stops, offset, reason",
    [(LONG, 3600, "do not overlap"), *((stops_of(seed, 0.1), 0, "cannot be aligned") for seed in range(2, 12))],
)
def test_files_that_do_not_belong_together_never_clear_gc(join, stops, offset, reason):
    answer = join(gc_log(stops), table(SERVED, offset), *PLAIN)
    assert (answer["blame"], answer["without_stops"], answer["count"]) == ("unknown", None, len(SERVED))
    assert reason in answer["text"] and "--request-shift" in answer["text"]


def test_a_wrong_unit_does_not_clear_gc(join):
    text = "".join(f"{1000 * (EPOCH + start):.0f} {1e6 * (end - start):.0f}\n" for start, _, end in SERVED)
    answer = join(gc_log(LONG), text, "--request-start", "1", "--request-duration", "2:ms")
    assert answer["blame"] == "unknown" and "Check the unit" in answer["text"]


def test_a_run_whose_requests_suffer_is_not_called_healthy(join, tmp_path):
    stops = stops_of(1, 0.06, every=3)
    assert join(gc_log(stops), table(Load().served(stops)), *PLAIN)["blame"] == "gc"
    assert report(tmp_path / "gc.log")["verdict"]["state"] == "healthy"
    verdict = report(tmp_path / "gc.log", "--requests", tmp_path / "requests", *PLAIN)["verdict"]
    assert verdict["state"] == "unjudged" and "--goal pause_max=10ms" in verdict["text"]


def test_a_shift_mends_a_wrong_zone(join):
    assert join(gc_log(LONG), table(SERVED, 3600), *PLAIN, "--request-shift=-1h")["blame"] == "gc"


def test_a_log_without_dates_is_placed_by_its_stops(join):
    answer = join(gc_log(LONG, dates=False), table(SERVED), *PLAIN)
    assert answer["blame"] == "gc" and answer["clock_offset_ns"] is None
    assert "-Xlog" in join(gc_log(stops_of(1, 0.001), dates=False), table(SERVED), *PLAIN)["text"]


def test_slow_requests_after_the_end_of_the_log_forbid_an_all_clear(join):
    stops = stops_of(1, 0.005, every=4)
    later = [(100 + i / 100, 0, 101.1 + i / 100) for i in range(1000)]
    answer = join(gc_log(stops), table(Load(slow_share=0.03).served(stops) + later), *PLAIN)
    assert answer["blame"] == "unknown" and "1000 of the" in " ".join(answer["notes"])


def test_a_servers_own_log_does_not_hide_the_stops(join):
    answer = join(gc_log(LONG), table([(taken, taken, end) for _, taken, end in SERVED]), *PLAIN)
    assert answer["latency"]["p99_ns"] < 2 * MS and answer["blame"] == "gc"
    assert "misses those who wait" in answer["text"] and "never less" in " ".join(answer["notes"])


def test_a_stall_counts_for_one_request(join):
    quick, stalls = Load().served([]), stops_of(1, 0.08, every=0.1)
    held = [(start - 0.0005, 0, end + 0.0005) for start, end in stalls]
    tiny = [(at, at + 0.00002) for at in range(SECONDS)]
    log = gc_log(tiny, collector="The Z Garbage Collector", stalls=stalls)
    answer = join(log, table(quick + held), *PLAIN)
    assert answer["blame"] == "gc" and f"as {len(stalls)} of {len(stalls)} could be" in " ".join(answer["notes"])
    # Here all the others queue behind the thread that is stalled, which no log shows.
    stalls = stops_of(1, 0.1)
    log = gc_log(tiny, collector="The Z Garbage Collector", stalls=stalls)
    answer = join(log, table(SERVED + [(start - 0.0005, 0, end + 0.0005) for start, end in stalls]), *PLAIN)
    assert answer["blame"] == "unknown" and answer["text"].startswith("GC may be your problem")


def test_a_collector_whose_waits_are_not_logged_is_not_cleared(join):
    log = gc_log([], collector="Shenandoah") + f"[{date(70)}+0000][71.000s][info][gc] GC(0) Pause Init Mark 0.020ms\n"
    answer = join(log, table(Load(slow_share=0.03).served([])), *PLAIN)
    assert answer["blame"] == "unknown" and "Shenandoah" in answer["text"]


def access_line(at, rest):
    return (
        f'10.1.2.3 - secret [{date(at, "%d/%b/%Y:%H:%M:%S")} +0000] "GET /secret?a=\\"b c\\" HTTP/1.1" 200 612 {rest}\n'
    )


JMETER = "timeStamp,elapsed,label,responseCode,responseMessage,threadName,success,failureMessage,Latency\n"
K6 = "metric_name,timestamp,metric_value,check,error,error_code,expected_response,group,method,name\n"
HEY = "response-time,DNS+dialup,DNS,Request-write,Response-delay,Response-read,status-code,offset\n"


def k6_lines(stamp, took):
    rows = [("http_reqs", 1), ("http_req_duration", 1000 * took), ("http_req_waiting", 900 * took)]
    return "".join(f"{name},{stamp},{value:.6f},,,,true,,GET,http://secret/\n" for name, value in rows)


FORMATS = {
    "tomcat 10": ("", lambda s, t: access_line(s, f"{1e6 * t:.0f}"), "--request-start date --request-duration last:us"),
    "tomcat 9": ("", lambda s, t: access_line(s, f"{1e3 * t:.0f}"), "--request-start date --request-duration last:ms"),
    "tomcat msec": (
        "",
        lambda s, t: f"{1000 * (EPOCH + s):.0f} {1e6 * t:.0f} 200\n",
        "--request-start 1 --request-duration 2:us",
    ),
    "nginx": (
        "",
        lambda s, t: access_line(s + t, f'"-" "curl/8, or; so" {t:.3f}'),
        "--request-end date --request-duration last:s",
    ),
    "nginx with keys": ("", lambda s, t: access_line(s + t, f'rt={t:.3f} urt="0.001" msec={EPOCH + s + t:.3f}'), ""),
    "nginx in json": ("", lambda s, t: json.dumps({"msec": f"{EPOCH + s + t:.3f}", "request_time": t}) + "\n", ""),
    "jmeter": (
        JMETER,
        lambda s, t: f'{1000 * (EPOCH + s):.0f},{1000 * t:.0f},"a,b",200,OK,1-1,true,"x\n""y""",1\n',
        "",
    ),
    "jmeter with dates": (JMETER, lambda s, t: f"{date(s, '%Y/%m/%d %H:%M:%S.%f')},{1000 * t:.0f},a,200,,,,,1\n", ""),
    "k6": (K6, lambda s, t: k6_lines(int(EPOCH + s + t), t), ""),
    "k6 in milliseconds": (K6, lambda s, t: k6_lines(int(1000 * (EPOCH + s + t)), t), ""),
    "hey": (HEY, lambda s, t: f"{t:.4f},0.0000,0.0000,0.0000,{t:.4f},0.0000,200,{s:.4f}\n", ""),
    "spreadsheet": (
        "\ufeffEnde;Dauer (ms)\r\n",
        lambda s, t: f"{date(s + t)}Z;{1000 * t:.2f}\r\n".replace(".", ","),
        "--request-end Ende --request-duration 2:ms",
    ),
    "json lines": (
        '{"message": "started"}\n',
        lambda s, t: json.dumps({"url": "/secret", "at": int(1e9 * (EPOCH + s)), "http": {"ns": 1e9 * t}}) + "\n",
        "--request-start at --request-duration http.ns:ns",
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_answer_and_leaves_its_words_behind(join, name, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    heading, line, options = FORMATS[name]
    stops = stops_of(1, 0.3, every=5)
    requests = Load(rate=100, busy_share=0.2).served(stops)
    text = heading + "".join(line(start, end - start) for start, _, end in requests)
    answer = join(gc_log(stops), gzip.compress(text.encode()), *options.split())
    assert (answer["blame"], answer["count"]) == ("gc", len(requests)) and "secret" not in json.dumps(answer)
    assert answer["latency"]["p99_ns"] == pytest.approx(p99(requests), rel=0.02)
    assert answer["without_stops"]["p99_ns"] == pytest.approx(
        p99(Load(rate=100, busy_share=0.2).served([])), abs=2 * MS
    )


@pytest.mark.parametrize("length, every, blame", [(0.03, 8, "not_gc"), (0.1, 0.4, "unknown")])
def test_whole_seconds_clear_gc_only_where_they_can(join, length, every, blame):
    stops = stops_of(1, length, every)
    requests = Load(slow_share=0.03 if blame == "not_gc" else 0).served(stops)
    text = "".join(access_line(start, f"{1e6 * (end - start):.0f}") for start, _, end in requests)
    assert join(gc_log(stops), text, "--request-start", "date", "--request-duration", "last:us")["blame"] == blame


@pytest.mark.parametrize(
    "text, options, message",
    [
        (access_line(1, "1234"), "", "last:us` for %D of Tomcat 10"),
        (access_line(1, "1234"), "--request-duration last:us", "--request-start FIELD or --request-end FIELD"),
        (access_line(1, "1234"), "--request-start date --request-duration last", "and its unit"),
        (access_line(1, "-"), "--request-start date --request-duration last:us", "no duration"),
        (access_line(1, "0") * 30, "--request-start date --request-duration last:s", "whole seconds"),
        ("a,b\n1,2\n", "", "name its fields"),
        ("a,b\n1,2\n", "--request-start a --request-duration c:ms", 'no field "c"'),
        ("a,b\n1,2\n", "--request-start a --request-duration b:ms", "needs its unit"),
        *(
            (f"a;b\n1;987\n2;1{mark}234\n", "--request-start A:s --request-duration b:us", "thousands")
            for mark in ",. "
        ),
        ("", "", "no requests"),
        ("1 2\n" + "x" * 2_000_000, "--request-start 1:s --request-duration 2:ms", "line 2 is longer"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_ambiguous_names_the_option_and_quotes_nothing(tmp_path, text, options, message):
    (tmp_path / "gc.log").write_text(gc_log(LONG))
    (tmp_path / "requests").write_text(text)
    result = gcmeter("report", "gc.log", "--requests", "requests", *options.split(), cwd=tmp_path)
    assert result.returncode == 2 and message in result.stderr and "secret" not in result.stderr


def test_lines_that_are_no_requests_are_counted(join):
    lines = table(SERVED).splitlines(keepends=True)
    answer = join(gc_log(LONG), "".join([*lines[:9], "oops\n", lines[0], *lines[9:], "1798700000.5,-\n"]), *PLAIN)
    assert answer["count"] == len(SERVED) and "2 lines have" in answer["notes"][0] and "line 10." in answer["notes"][0]


def test_more_requests_than_are_sorted_at_once(join):
    """Each comes 32 times, so the answer stays."""
    heading, rest = table(SERVED).split("\n", 1)
    answer = join(gc_log(LONG), heading + "\n" + 32 * rest, *PLAIN)
    assert (answer["blame"], answer["count"]) == ("gc", 32 * len(SERVED)) and answer["count"] > 1 << 19
    assert answer["without_stops"]["p99_ns"] < 4 * MS


def test_the_text_and_the_page_open_with_the_answer_and_a_profile_keeps_it(join, tmp_path, tab):
    answer = join(gc_log(LONG), table(SERVED), *PLAIN)
    files = ["--json", "saved.json", "--html", "page.html"]
    text = gcmeter("report", "gc.log", "--requests", "requests", *PLAIN, *files, cwd=tmp_path).stdout
    assert " ".join(text.split()).startswith(answer["text"]) and answer["text"].startswith("p99 is ")
    assert report(tmp_path / "saved.json")["requests"] == answer
    tab.get((tmp_path / "page.html").as_uri())
    assert tab.find_element("css selector", "section").text.startswith("Requests\n" + answer["text"])
    assert len(tab.find_elements("css selector", "#requests svg.plot")) == 2
    chart = tab.find_element("css selector", "#timelines .area")
    chart.send_keys("\ue013")
    assert (
        "Request " in (reading := tab.find_element("css selector", "#timelines .readout").text) and "Stop " in reading
    )


def test_diff_goes_by_the_requests(tmp_path):
    def verdict(**load):
        for side, stops in {"before": LONG, "after": stops_of(2, 0.01)}.items():
            (tmp_path / "gc.log").write_text(gc_log(stops))
            (tmp_path / "requests").write_text(table(Load(**load).served(stops)))
            output_of([GCMETER, "report", "gc.log", "--requests", "requests", *PLAIN, "--json", side], cwd=tmp_path)
        result = output_of([GCMETER, "diff", "--before", "before", "--after", "after", "--json", "-"], cwd=tmp_path)
        return json.loads(result)["verdict"][0]

    assert verdict().startswith("Better: ") and "request p99 fell" in verdict()
    assert verdict(slow_share=0.03).startswith("The requests show no clear change")


def test_diff_shares_one_file_of_requests_out_by_time(tmp_path):
    stops = [stop for stop in LONG if stop[1] < 30] + [stop for stop in stops_of(2, 0.002) if stop[0] > 30]
    (tmp_path / "gc.log").write_text(gc_log(stops))
    (tmp_path / "requests").write_text(table(Load().served(stops)))
    sides = ["--before", "gc.log", "--after", "gc.log", "--split", "31s", "--requests", "requests", *PLAIN]
    changes = json.loads(output_of([GCMETER, "diff", *sides, "--json", "-"], cwd=tmp_path))["changes"]
    [change] = [each for each in changes if each["metric"] == "request_p99"]
    assert change["verdict"] == "better" and change["before"] > 50 * MS and change["after"] < 5 * MS


@pytest.mark.alone
def test_a_real_tomcat_under_hey(tmp_path):
    """Its full collections take about a tenth of a second, and hey's times count from its own start."""
    options = "-XX:+UseSerialGC -Xms100m -Xmx100m -Xmn12m -Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags"
    launch = Launch(need_jdk(17).home, options.split(), "", 0, tmp_path, tmp_path, GCMETER)
    valve = """<Valve className="org.apache.catalina.valves.AccessLogValve" directory="." prefix="access" suffix=".log"
        rotatable="false" buffered="false" pattern="%h %l %u %t &quot;%r&quot; %s %b %{begin:msec}t %D"/>"""
    with started_tomcat(launch, host=shop_context(tmp_path) + valve) as (jvm, port):
        assert wait_for(port, jvm)
        with open(tmp_path / "hey.csv", "w") as file:
            load = [need_tool("hey"), "-n", "12000", "-c", "4", "-o", "csv", f"http://127.0.0.1:{port}/shop/"]
            subprocess.run(load, stdout=file, check=True)
    own = ["access.log", "--request-start=-2", "--request-duration", "last:us"]
    for stops, requests in [("gc.log", ["hey.csv"]), ("gc.log", own), ("recorded", own)]:
        answer = report(stops, "--requests", *requests, cwd=tmp_path)["requests"]
        assert answer["blame"] == "gc" and answer["count"] > 11900, (stops, requests, answer["text"])
        assert abs(answer["clock_offset_ns"] or 0) < 20 * MS
