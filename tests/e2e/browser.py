"""Headless Chromium, which can reach no network."""

import contextlib
import os
import re

import pytest

from harness import need_tool


@contextlib.contextmanager
def chromium():
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = need_tool("chromium")
    for option in ("headless=new", "disable-gpu", "disable-dev-shm-usage", "window-size=1280,900"):
        options.add_argument(f"--{option}")
    for option in ("disable-background-networking", "disable-component-update", "host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(f"--{option}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=webdriver.chrome.service.Service(need_tool("chromedriver")), options=options) as tab:
        yield tab


class Page:
    def __init__(self, tab, path):
        self.tab = tab
        tab.get(path.as_uri())

    def all(self, selector):
        return self.tab.find_elements("css selector", selector)

    def one(self, selector):
        return self.tab.find_element("css selector", selector)

    def script(self, text):
        return self.tab.execute_script(f"return {text}")

    def check(self):
        """It logged nothing, asked for nothing, and shows no figure that is not one."""
        assert self.tab.get_log("browser") == []
        assert self.script("performance.getEntriesByType('resource')") == []
        # Names of sampled methods may have such words in them, as parseTimespanWithInfinity does.
        assert re.findall(r"(?<![A-Za-z.])(?:NaN|undefined|null|[Ii]nfinity).*", self.one("main").text) == []
