"""The pages of `tune`, `compare` and `diff` for each of their outcomes, in a real browser."""

import shlex

import pytest

from browser import Page
from harness import gcmeter
from test_diff import log

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.release_only]
JOB = "Churn 10mb 1 6"


@pytest.fixture
def page_of(tab, tmp_path):
    """Runs the command, and checks that its page is clean and opens with the verdict of its text."""

    def opened(command, *arguments, status=0):
        result = gcmeter(command, "--html", "page.html", *arguments, cwd=tmp_path)
        assert result.returncode == status, result.stdout + result.stderr
        page = Page(tab, tmp_path / "page.html")
        page.check()
        page.verdict = " ".join(page.one("#verdict").text.split())
        assert " ".join(page.one("#verdict p").text.split()) in " ".join(result.stdout.split())
        page.pasted = [line.text for line in page.all("#verdict .paste")]
        return page

    return opened


def job_that(java, with_a_chosen_heap, as_given=":"):
    """The shell commands come before the JVM."""
    choice = f"case $* in *-Xms*) {with_a_chosen_heap};; *) {as_given};; esac"
    program = shlex.join(java(release=8, collector="serial"))
    return ["--max-heap", "16m", "--", "sh", "-c", f'set -- {{options}}; {choice}; {program} "$@" {JOB}']


def texts(page, selector):
    return {each.get_attribute("textContent") for each in page.all(selector)}


@pytest.mark.alone
def test_a_kept_setting_is_named_and_drawn_beside_its_rival(page_of, java):
    page = page_of("tune", "--minimize", "wall", *job_that(java, "sleep 0.6", as_given="sleep 0.4"))
    assert page.verdict.startswith("Keep what you have: Churn on Serial, with a heap of up to 128 MiB.")
    assert "The nearest was" in page.verdict and "A container for the command as given" in page.verdict
    assert page.pasted == [] and page.one("#table-0 thead").text.split()[:3] == ["As", "given", "Nearest"]
    assert texts(page, "#charts .label") == {"now", "smallest"} and page.all("circle.marked") and page.all(".failed")


@pytest.mark.alone
def test_a_better_setting_is_ringed_and_can_be_pasted(page_of, java):
    page = page_of("tune", "--minimize", "wall", *job_that(java, ":", as_given="sleep 0.6"))
    assert page.verdict.startswith("Use ") and "-Xmx" in page.pasted[0] and page.all("circle.marked")


def test_goals_that_nothing_meets_get_no_ring(page_of, java):
    page = page_of("tune", "--goal", "peak_rss=1m", *job_that(java, ":"), status=1)
    assert page.verdict.startswith("Nothing is sure to meet the goals, not even the command as given.")
    assert "against the goal of" in page.verdict and not page.all("circle.marked")


def test_an_unfinished_search_offers_nothing(page_of, java):
    page = page_of("tune", *job_that(java, "touch tried", as_given="! test -e tried || exit 7"), status=3)
    assert "nothing is confirmed" in page.verdict and page.pasted == [] and not page.all("circle.marked")


@pytest.mark.alone
def test_a_winner_has_its_options_and_every_interval_is_written_out(page_of, java):
    command = shlex.join(java(release=8, collector="serial")).replace("-Xmx128m", "-Xmx{heap}")
    slowed = f"test {{heap}} = 32m || sleep 0.7; {command} {JOB}"
    page = page_of("compare", "-r", 7, "-w", 1, "-L", "heap", "32m,64m", "--log-children", slowed)
    assert page.verdict.startswith("Take heap=32m") and "-Xmx32m" in page.pasted[0]
    assert all(" to " in each.text for each in page.all("#metrics .range")) and page.all("#metrics .range")
    assert {"Wall time", "Peak RSS"} <= {each.text.splitlines()[0] for each in page.all("#heap figure")}
    assert all(each.find_elements("css selector", ".interval") for each in page.all("#metrics figure"))


def test_an_open_comparison_names_the_two_quickest(page_of):
    page = page_of("compare", "-r", 2, "-w", 0, "-n", "one", "-n", "two", *["sleep 0.0$(shuf -i 1-9 -n 1)"] * 2)
    assert "The two quickest are" in page.verdict and "one" in page.verdict and page.pasted == []


def test_a_comparison_with_one_survivor_chooses_nothing(page_of):
    page = page_of("compare", "-r", 2, "-w", 0, "-n", "one", "-n", "two", "true", "false")
    assert page.verdict.startswith("Only one configuration finished") and "two failed" in page.one("#failures").text


@pytest.mark.parametrize("pause, verdict", [(4, "Better: "), (10, "No change is clear"), (30, "Worse: ")])
def test_a_difference_names_its_files_and_its_axes(page_of, tmp_path, pause, verdict):
    (tmp_path / "monday.log").write_text(log(1))
    (tmp_path / "friday.log").write_text(log(2, pause=pause))
    page = page_of("diff", "--before", "monday.log", "--after", "friday.log")
    assert page.verdict.startswith(verdict) and len(page.all("#charts figure")) == 2
    for chart in page.all("#charts figure"):
        assert all(words in chart.text for words in ("Before: monday.log", "After: friday.log", "since the run began"))
