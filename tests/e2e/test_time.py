"""Windows, and the times by which stops are shown and found."""

import os

import pytest

from harness import MS, gcmeter, report, warnings


def stop(i, ms):
    """It ends at i + 1 seconds, and takes 6 ms to reach."""
    stamp = f"[2026-01-31T03:{(i + 1) // 60 + 11}:{(i + 1) % 60:02}.000+0000][{i + 1}.000s][info]"
    return (
        f"{stamp}[gc,phases] GC({i})   Evacuate Collection Set: {ms - 1}.0ms\n"
        f"{stamp}[gc] GC({i}) Pause Young (Normal) (G1 Evacuation Pause) 50M->10M(256M) {ms}.000ms\n"
        f'{stamp}[safepoint] Safepoint "G1CollectForAllocation", Time since last: 1 ns, '
        f"Reaching safepoint: {6 * MS} ns, "
        f"At safepoint: {ms * MS} ns, Total: {(ms + 6) * MS} ns\n"
    )


START = "[2026-01-31T03:11:00.000+0000][0.000s][info][gc] Using G1\n"
LOG = START + "".join(stop(i, {4: 164, 9: 1500, 70: 40, 80: 10}.get(i, 30 if i < 40 else 20)) for i in range(100))


@pytest.mark.parametrize(
    "start, end, paused, stopped",
    [("4.85s", "4.95s", 100, 100), ("4.9s", "5.5s", 100, 100), ("4.5s", "4.9s", 64, 70), ("4.5s", "4.833s", 0, 3)],
)
def test_a_window_has_the_part_of_a_stop_that_overlaps_it(start, end, paused, stopped):
    profile = report("-", "--from", start, "--to", end, input=LOG)
    assert (profile["pauses"]["total_ns"] / MS, profile["safepoints"]["stopped_ns"] / MS) == (paused, stopped)
    [worst] = profile["worst_stops"]
    assert (worst["at_ns"] / MS, worst["stopped_ns"] / MS, worst["pauses"][0]["gc_id"]) == (4830, 170, 4)
    assert worst["pauses"][0]["phases"] and "no_safepoints" not in warnings(profile)


def test_a_quiet_window_asks_for_no_option_that_is_on():
    profile = report("-", "--from", "5.2s", "--to", "5.4s", input=LOG)
    assert (profile["pauses"]["count"], profile["safepoints"]["count"]) == (0, 0)
    assert not warnings(profile).keys() & {"no_safepoints", "no_pauses", "no_phases"}


@pytest.mark.parametrize(
    "choice, expected",
    [
        (["--at", "80.99s"], 80),
        (["--at", "1m21s"], 80),
        (["--at", "2026-01-31T04:12:20.995+01:00"], 80),
        (["--at", "2026-01-31T03:12Z"], 70),
        (["--at", "03:12Z"], 70),
        (["--at", "5:12"], 70),
        (["--from", "80.5s", "--to", "81.5s"], 80),
        (["--from", "60s"], 70),
    ],
)
def test_explain_finds_any_stop_by_its_time(choice, expected):
    result = gcmeter("explain", "-", *choice, input=LOG, env={**os.environ, "TZ": "EET-2"})
    assert result.stdout.split("\n\n")[1].startswith(f"GC({expected}) Pause Young"), result.stderr


def test_explain_says_when_no_stop_is_at_that_time():
    assert "This is the nearest" in gcmeter("explain", "-", "--at", "81.20s", input=LOG).stdout
    result = gcmeter("explain", "-", "--from", "81.2s", "--to", "81.3s", input=LOG)
    assert result.returncode == 2 and "nearest is 200 ms away" in result.stderr


@pytest.mark.parametrize("window", [[], ["--from", "7s"]])
def test_a_stop_has_one_time_everywhere(window):
    text = (START + stop(0, 10)).replace("01-31", "01-30") + LOG
    profile = report("-", *window, input=text)
    [finding] = [each for each in profile["findings"] if each["code"] == "long_stop"]
    assert finding["facts"]["at_ns"] == profile["worst_stops"][0]["at_ns"] == 8494 * MS
    assert "at 8.49 s" in gcmeter("explain", "-", *window, input=text).stdout
