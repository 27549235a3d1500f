"""The HTML report, in a real browser."""

import json
import lzma
import re

import pytest

import small_dump
from browser import Page
from harness import MS, ROOT, Child, gcmeter, report, run, sample, wait_until
from test_size import steady_log

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.release_only]
HOSTILE = "</script><img src=x onerror=alert(1)><!--<script>&amp;\"'"


@pytest.fixture
def open_report(tab, tmp_path):
    def opened(content, name="input"):
        (tmp_path / name).write_bytes(content)
        result = gcmeter("report", tmp_path / name, "--html", tmp_path / "page.html")
        assert result.returncode == 0, result.stderr
        return Page(tab, tmp_path / "page.html")

    return opened


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/data/*/*.gz")), ids=lambda path: path.name)
def test_each_collector_makes_a_clean_page(open_report, path):
    page = open_report(path.read_bytes())
    assert page.all("section")[0].get_attribute("id") == "findings"
    assert "CPUs used: Not measured" in page.one("#timelines").text
    page.script("document.querySelectorAll('.stop').forEach((stop) => stop.click())")
    page.check()


def test_a_run_has_cpu_over_time_and_fits_a_narrow_window(tab, java, tmp_path):
    run(java("Churn", "1s", "1", "16"), "--html", tmp_path / "page.html")
    tab.set_window_size(500, 800)
    try:
        page = Page(tab, tmp_path / "page.html")
        titles = [title.text for title in page.all("figure h3") if title.text != "Memory of the process"]
        assert titles[:2] == ["CPUs used", "Pauses"]
        assert page.script("document.documentElement.scrollWidth - innerWidth") <= 0
        page.check()
    finally:
        tab.set_window_size(1280, 900)


@pytest.mark.parametrize("log", ["jdk17-shenandoah", "jdk21-shenandoah", "jdk25-g1", "jdk17-zgc"])
def test_the_heap_timeline_has_the_collections_that_the_figures_have(log):
    [only] = report(ROOT / f"tests/data/logs/{log}.log.gz")["runs"]
    after = [point["after_bytes"] for point in only["timeline"]["heap"]]
    heap = only["heap"]
    assert (len(after), min(after), max(after)) == (
        heap["collections"],
        heap["after_min_bytes"],
        heap["after_max_bytes"],
    )


def test_timelines_zoom_together_by_mouse_and_by_key(open_report):
    from selenium.webdriver import ActionChains

    page = open_report(sample("jdk25-g1.log"))

    def axes():
        labels = "[...graph.querySelectorAll('.dygraph-axis-label-x')].map((label) => label.textContent).join()"
        [shared] = set(page.script(f"[...document.querySelectorAll('.graph')].map((graph) => {labels})"))
        return shared

    whole = axes()
    assert len(page.all(".graph")) >= 4
    ActionChains(page.tab).click_and_hold(page.one(".graph")).move_by_offset(60, 0).release().perform()
    dragged = axes()
    assert dragged != whole
    timelines = page.one("#timelines .card")
    timelines.send_keys("-")
    assert axes() not in (whole, dragged)
    timelines.send_keys("0")
    assert axes() == whole
    page.check()


def test_a_stop_opens_with_its_phases_workers_and_evidence(open_report):
    page = open_report(sample("jdk25-g1-workers.log"))
    page.all(".stop")[1].click()
    detail = page.one("#stop-detail").text
    assert "GC(2)" in detail and "Evacuate Collection Set" in detail and "Object Copy took" in detail
    assert len(page.all("#stop-detail .lane")) == 4
    page.all(".stop")[2].send_keys("\n")
    assert "GC(1)" in page.one("#stop-detail").text


def test_the_phase_tree_sorts_and_the_theme_changes(open_report):
    page = open_report(sample("jdk25-zgen.log"))
    before = page.one("#phases tbody").text.splitlines()
    page.one("#phases th button").click()
    after = page.one("#phases tbody").text.splitlines()
    assert after != before and sorted(after) == sorted(before)
    background = page.one("body").value_of_css_property("background-color")
    page.one("#theme").click()
    assert page.one("body").value_of_css_property("background-color") != background


def test_the_bars_of_the_age_table_are_described_as_sizes(open_report):
    profile = report("-", input=sample("jdk25-g1.log").decode())
    for figures in (profile, *profile["runs"]):
        figures["heap"]["ages"] = [{"age": 1, "mean_bytes": 2 << 20}]
    page = open_report(json.dumps(profile).encode())
    assert page.one("#memory .bar").get_attribute("aria-label") == "Age 1: 2.00\xa0MiB"


def test_hostile_names_stay_text(open_report):
    text = json.dumps(report("-", input=sample("jdk25-g1-workers.log").decode()))
    for name in ("Object Copy", "G1 Evacuation Pause", "G1CollectForAllocation", "Pause Young (Normal)"):
        text = text.replace(name, json.dumps(HOSTILE)[1:-1])
    profile = json.loads(text)
    for each in (profile, *profile["runs"]):
        each["subject"]["name"] = HOSTILE
    page = open_report(json.dumps(profile).encode(), "<img src=x>.json")
    assert HOSTILE in page.one("h1").text and HOSTILE in page.tab.title and HOSTILE in page.one("#stop-detail").text
    assert page.all("img") == []
    page.check()


def test_a_million_pauses_make_a_small_page_that_keeps_the_longest(open_report, tmp_path):
    spikes = {i: 30 + i % 7 for i in range(777, 1_000_000, 9973)}
    line = "[{:.3f}s][info][gc] GC({}) Pause Young (Normal) (G1 Evacuation Pause) 9M->5M(20M) {}.000ms\n"
    page = open_report("".join(line.format(1 + i / 20, i, spikes.get(i, 1 + i % 5)) for i in range(10**6)).encode())
    text = (tmp_path / "page.html").read_text()
    assert len(text) < 5_000_000
    drawn = json.loads(re.search(r'id="data">(.*?)</script>', text, re.S)[1])["profile"]["runs"][0]["timeline"][
        "pauses"
    ]
    assert [spike["max_ns"] // MS for spike in drawn if spike["max_ns"] > 5 * MS] == list(spikes.values())
    assert "1,000,000 pauses" in page.one(".tiles").text
    page.check()


def test_the_memory_of_a_process_is_stacked_over_time(tab, java, tmp_path):
    with Child(java("Resident", "grow:direct=1")) as jvm:
        gcmeter("memory", jvm.pid, "--duration", "1s", "--html", tmp_path / "page.html")
    page = Page(tab, tmp_path / "page.html")
    assert "of which direct buffers" in page.one("#resident").text
    assert {"Memory of the process", "Direct buffers", "Heap"} <= set(page.one("#timelines figure").text.splitlines())
    page.check()


def test_the_tree_of_a_dump_opens_and_its_classes_sort(open_report):
    page = open_report(small_dump.dump().replace(b"Plugin", b"<img/>"))
    assert "ArrayList" in page.one("#icicle").text and not page.all("#contents img")
    page.one("#icicle .below button").click()
    assert page.one("#icicle .back").text.startswith("\u2191 Back to All that is reachable")
    page.all("#classes button")[0].click()
    names = [cell.text for cell in page.all("#classes tbody tr > :first-child")]
    assert names[:2] == ["<img.>", "byte[]"]
    page.check()


def test_the_page_of_size_marks_the_present_heap_and_the_advised_one(tab, tmp_path):
    gcmeter("size", "-", "--html", tmp_path / "page.html", input=steady_log())
    page = Page(tab, tmp_path / "page.html")
    assert len(page.all(".marked")) == len(page.all(".label")) == 3 and "limits:" in page.one("#manifest").text
    page.check()


def chart_named(page, title):
    [figure] = [each for each in page.all("#timelines figure") if each.text.startswith(title)]
    return figure


def reading_at(page, figure, share):
    """What the chart reads with the pointer that far across its plot."""
    from selenium.webdriver import ActionChains

    area = figure.find_element("css selector", ".area")
    left, width = 72, area.size["width"] - 72 - 16
    page.tab.execute_script("arguments[0].scrollIntoView({block: 'center'})", area)
    ActionChains(page.tab).move_to_element_with_offset(area, left + share * width - area.size["width"] / 2, 0).perform()
    return figure.find_element("css selector", ".readout").text


def test_time_that_was_not_measured_is_not_read_as_zero(open_report):
    page = open_report(lzma.decompress((ROOT / "tests/data/guides/shop-gc.log.xz").read_bytes()))
    allocation, paused = chart_named(page, "Allocation rate"), chart_named(page, "Time paused")
    assert reading_at(page, allocation, 0.004).endswith("not measured")
    assert all("Allocated" in reading_at(page, allocation, share) for share in (0.1, 0.5, 0.9))
    assert all("Paused" in reading_at(page, paused, share) for share in (0.004, 0.5, 0.99))


def test_a_lost_file_of_a_log_is_not_read_as_a_time_without_pauses(tab, tmp_path):
    lines = steady_log().splitlines(keepends=True)
    (tmp_path / "a").write_text("".join(lines[:122]))
    (tmp_path / "c").write_text("".join(lines[-120:]))
    gcmeter("report", "a", "c", "--html", "page.html", cwd=tmp_path)
    page = Page(tab, tmp_path / "page.html")
    for title in ("Pauses", "Time paused", "Allocation rate", "Heap"):
        readings = [reading_at(page, chart_named(page, title), share) for share in (0.2, 0.5, 0.8)]
        assert [each.endswith("not measured") for each in readings] == [False, True, False], title
    page.check()


def test_the_charts_share_a_cursor_and_a_zoom_keeps_it(open_report):
    page = open_report(sample("jdk25-g1.log"))
    area = chart_named(page, "Pauses").find_element("css selector", ".area")
    area.send_keys("\ue013")
    highest = page.one(".readout").text
    area.send_keys("+++++")
    assert page.one(".readout").text == highest != ""
    assert all(cursor.is_displayed() for cursor in page.all(".cursor"))


def test_moving_never_cuts_a_bar_off(open_report):
    page = open_report((ROOT / "tests/data/guides/shop-gc.log.xz").read_bytes())
    labels = "document.querySelector('.graph').querySelectorAll('.dygraph-axis-label-y')"
    top = f"Math.max(...[...{labels}].map((label) => parseFloat(label.textContent) || 0))"
    whole = page.script(top)
    timelines = page.one("#timelines .card")
    page.one(".area").send_keys("\ue011++++")
    assert page.script(top) < whole / 2
    timelines.send_keys("\ue014" * 64)
    assert page.script(top) >= whole / 1.5


def test_nothing_is_hidden_or_printed_over_at_400_pixels(open_report):
    page = open_report(sample("jdk25-g1-workers.log"))
    size = {"width": 400, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.tab.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    try:
        page.tab.refresh()
        page.one(".area").send_keys("\ue013")
        bottom, top = "each.getBoundingClientRect().bottom", "each.nextElementSibling.getBoundingClientRect().top"
        overflows = f"each.scrollHeight > each.clientHeight || {bottom} > {top} + 1"
        assert not page.script(f"[...document.querySelectorAll('.readout')].some((each) => {overflows})")
        assert not page.script(
            "[...document.querySelectorAll('.stop *')].some((e) => e.scrollWidth > e.clientWidth + 1)"
        )
        frames = "[...document.querySelectorAll('.scroll')].filter((each) => each.scrollWidth > each.clientWidth + 1)"
        wait_until(lambda: page.script(f"{frames}.every((each) => !each.previousElementSibling.hidden)"))
        assert page.script(f"{frames}.length") > 0 and page.one("td").value_of_css_property("position") == "static"
    finally:
        page.tab.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_line_to_paste_can_be_copied_and_a_stop_shows_its_cause_and_findings(open_report):
    page = open_report((ROOT / "tests/data/guides/before.log.xz").read_bytes())
    line = page.one("#verdict .paste")
    assert line.text.startswith("-Xm") and line.value_of_css_property("font-size") == "15px"
    page.script("document.querySelector('#verdict .paste').focus()")
    assert page.script("getSelection().toString().trim()") == line.text
    page.one("#verdict .copy").send_keys("\n")
    wait_until(lambda: page.one("#verdict .copy").text != "Copy")
    page.one(".finding > button").click()
    tags = [tag.text for tag in page.all("#stop-detail .tag")]
    assert page.one(".finding h3").text in tags[1:] and "_" not in tags[0] and "Longest stop" in page.one(".tiles").text


def test_ticks_are_round_and_differ_and_long_times_are_written_as_in_the_text(open_report, tmp_path):
    line = "[{:.3f}s][info][gc] GC({}) Pause Young (Normal) (G1 Evacuation Pause) 9M->5M(20M) {}.000ms\n"
    pauses = [(2000 * i, 41 if i == 100 else 1) for i in range(120)]
    page = open_report("".join(line.format(at + ms / 1000, i, ms) for i, (at, ms) in enumerate(pauses)).encode())
    ticks = [
        tick.text for tick in chart_named(page, "Time paused").find_elements("css selector", ".dygraph-axis-label-y")
    ]
    assert len(set(ticks)) == len(ticks) > 1
    assert "at 2d 7h 33m 20s" in page.one("#stop-detail").text
    assert "at 2d 7h 33m 20s" in gcmeter("explain", tmp_path / "input", "--at", "2d 7h 33m 20s").stdout
    assert page.script("axisOf(2e8, formatOf('bytes')).ticks.map((tick) => tick / 2 ** 20)") == [0, 50, 100, 150, 200]
    assert page.script("workerSpread(0, 25000, 0)") == ["\u2013", "25.0\xa0\xb5s", "\u2013"]


def test_the_address_chooses_the_run_without_a_reload(open_report):
    page = open_report(sample("jdk25-g1.log") + sample("jdk17-zgc.log"))
    assert page.one("h1").text == "All 2 runs"
    page.script("(location.hash = 'run=2')")
    wait_until(lambda: "JDK" in page.script("document.querySelector('h1').textContent"))
