"""The page under a mouse, a keyboard and a finger. Readouts are held against the data."""

import json
import re
import struct

import pytest

from browser import Page
from harness import gcmeter, output_of, run, sample, wait_until

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.release_only]
LINE = "[{:.3f}s][info][gc] GC({}) Pause Young (Normal) (G1 Evacuation Pause) 90M->{}M(256M) {:.3f}ms\n"
SPIKED = "[0.000s][info][gc] Using G1\n" + "".join(
    LINE.format((i + 1) / 10, i, 10 + i // 100, 70.3 if i == 499 else 1.75) for i in range(1000)
)


@pytest.fixture
def page(tab, tmp_path):
    assert gcmeter("report", "-", "--html", tmp_path / "page.html", input=SPIKED).returncode == 0
    return Page(tab, tmp_path / "page.html")


class Figure:
    def __init__(self, page, title):
        self.page = page
        [self.element] = [each for each in page.all("figure") if each.text.startswith(title)]
        self.area = self.element.find_element("css selector", ".area")
        page.tab.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.area)

    def window(self):
        return [float(word) for word in re.findall(r"[\d.]+", self.page.one("#range").text)]

    def place(self, seconds):
        """In the window of the browser. The plot lies between the labels of the y axis and a margin."""
        box = self.page.tab.execute_script("return arguments[0].getBoundingClientRect().toJSON()", self.area)
        first, last = self.window()
        return {"x": box["x"] + 66 + (box["width"] - 82) * (seconds - first) / (last - first), "y": box["y"] + 60}

    def mouse(self, kind, seconds, **more):
        self.page.tab.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, **self.place(seconds), **more})

    def click(self, seconds, count=1):
        for kind in ("mousePressed", "mouseReleased"):
            self.mouse(kind, seconds, button="left", clickCount=count)

    def readout(self):
        return self.element.find_element("css selector", ".readout").text

    def y_axis(self):
        return [each.text for each in self.element.find_elements("css selector", ".dygraph-axis-label-y")]


def test_a_readout_gives_what_is_under_the_pointer(page):
    pauses = Figure(page, "Pauses")
    for seconds, reading in [(49.9, "70.3 ms"), (50.05, "70.3 ms"), (30, "1.75 ms")]:
        pauses.mouse("mouseMoved", seconds)
        assert pauses.readout().endswith(f"GC pause {reading}")
    rate = Figure(page, "Allocation rate")
    rate.mouse("mouseMoved", 55.5)
    assert rate.readout() == "55 s: Allocated 750 MiB/s"
    page.check()


def test_both_halves_of_a_cpu_step_read_that_step(tab, java, tmp_path):
    run(java("Churn", "1s", "1", "16"), "--html", tmp_path / "page.html")
    page = Page(tab, tmp_path / "page.html")
    cpu = Figure(page, "CPUs used")
    starts = []
    for _ in range(4):
        cpu.area.send_keys("\ue014")
        starts.append(cpu.readout())
    first, last = (float(text.split()[0]) for text in starts[2:])
    for part in (0.2, 0.8):
        cpu.mouse("mouseMoved", first + part * (last - first))
        assert cpu.readout() == starts[2]
    parts = [float(value) for value in re.findall(r"\(GC\) ([\d.]+)", starts[2])]
    assert len(parts) > 2 and float(re.search(r"All GC ([\d.]+)", starts[2])[1]) == pytest.approx(sum(parts), abs=0.03)


def test_keys_work_after_a_click_and_a_double_click_resets(page):
    pauses = Figure(page, "Pauses")
    whole, scrolled = pauses.window(), page.script("scrollY")
    pauses.click(50)
    page.tab.switch_to.active_element.send_keys("+", "\ue013")
    assert pauses.window() != whole and pauses.readout() == "49.93 s: GC pause 70.3 ms"
    page.tab.switch_to.active_element.send_keys("\ue014")
    assert pauses.readout().endswith("GC pause 1.75 ms")
    pauses.click(50)
    pauses.click(50, count=2)
    assert (pauses.window(), page.script("scrollY")) == (whole, scrolled)


def test_moving_keeps_the_scale_and_stays_in_the_run(page):
    page.one("#zoom-in").click()
    heap = Figure(page, "Pauses")
    scale, (first, last) = heap.y_axis(), heap.window()
    heap.mouse("mousePressed", first + 1, button="left", modifiers=8, clickCount=1)
    target = heap.place(last - 1)
    for kind in ("mouseMoved", "mouseReleased"):
        page.tab.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, **target, "button": "left", "modifiers": 8})
    assert heap.window() == [0, pytest.approx(last - first, abs=0.01)] and heap.y_axis() == scale


def test_on_a_phone(tab, tmp_path):
    (tmp_path / "gc.log").write_bytes(sample("jdk25-g1.log"))
    gcmeter("report", tmp_path / "gc.log", "--html", tmp_path / "page.html")
    tab.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {"width": 400, "height": 800, "deviceScaleFactor": 1, "mobile": True}
    )
    tab.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    try:
        page = Page(tab, tmp_path / "page.html")
        heap = Figure(page, "Heap")
        before, scrolled, finger = (
            (heap.window(), heap.y_axis()),
            page.script("scrollY"),
            heap.place(heap.window()[1] / 2),
        )

        def touch(kind, up=0):
            points = [] if kind == "touchEnd" else [{"x": finger["x"], "y": finger["y"] - up}]
            tab.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        touch("touchStart")
        touch("touchEnd")
        assert "After GC" in heap.readout()
        touch("touchStart")
        for up in range(20, 200, 20):
            touch("touchMove", up)
        touch("touchEnd")
        wait_until(lambda: page.script("scrollY") > scrolled)
        assert (heap.window(), heap.y_axis()) == before
        assert page.script("document.documentElement.scrollWidth") <= 400
        assert page.script("document.querySelector('.plot').getScreenCTM().a") >= 1
        assert page.one("#phases .sideways").is_displayed()
    finally:
        tab.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": False})
        tab.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_reload_keeps_the_run_and_the_theme_and_notes_have_code(tab, tmp_path):
    gcmeter("report", "-", "--html", tmp_path / "page.html", input=sample("jdk25-g1.log").decode() + SPIKED)
    page = Page(tab, tmp_path / "page.html")
    page.all("#run option")[2].click()
    page.one("#theme").click()
    seen = page.one("h1").text, page.one("body").value_of_css_property("background-color")
    tab.refresh()
    assert (page.one("h1").text, page.one("body").value_of_css_property("background-color")) == seen
    assert "`" not in page.one("main").text and page.all("#notes code")


def test_the_flame_graph_and_every_chart_can_be_saved(tab, java, tmp_path):
    output_of(
        java(f"-XX:StartFlightRecording=filename={tmp_path}/run.jfr,settings=profile", "Churn", "600mb", "1", "8")
    )
    profile = json.loads(
        gcmeter("report", tmp_path / "run.jfr", "--html", tmp_path / "page.html", "--json", "-").stdout
    )
    page = Page(tab, tmp_path / "page.html")
    total = sum(site["bytes"] for site in profile["allocation_sites"])
    widths = page.script("[...document.querySelectorAll('.flames button')].map((box) => parseFloat(box.style.width))")
    assert widths[1:] == [pytest.approx(100 * frame["bytes"] / total, abs=0.01) for frame in profile["allocation_tree"]]
    tab.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    for saved, button in enumerate(page.all("figure .save"), 1):
        button.click()
        wait_until(lambda: len(list(tmp_path.glob("*.png"))) == saved)
    assert saved == len(page.all("figure"))
    for image in tmp_path.glob("*.png"):
        assert struct.unpack(">I", image.read_bytes()[16:20])[0] > 800 and image.stat().st_size > 10_000
    page.check()
