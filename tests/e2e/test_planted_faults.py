"""Faults that are planted in real JVMs get their causes. bench/causes.py counts how often."""

import pytest

from faults import causes, need_cpu_limit
from harness import GCMETER, need_jdk, parse_profile, run

# A run is repeated only if the kernel says that a hypervisor took this share of the CPU time.
DISTURBED = 0.1
MOST_ATTEMPTS = 5


def verdicts(fault, profile):
    """What `causes.outcome` judges."""
    alarms = profile["findings"] if fault.cause == "gc_work" else []
    return [profile["worst_stops"][0]["cause"], *(alarm["code"] for alarm in alarms)]


@pytest.mark.alone
@pytest.mark.release_only
@pytest.mark.parametrize("name", causes.FAULTS)
def test_a_planted_fault_gets_its_cause(name, classes, tmp_path):
    fault = causes.FAULTS[name]
    need_cpu_limit(fault.cpu_limit)
    for _ in range(MOST_ATTEMPTS):
        theft = causes.Theft()
        profiles = causes.measure(fault, [need_jdk().tool("java"), "-cp", str(classes)], tmp_path, GCMETER)
        is_disturbed = theft.share() >= DISTURBED
        parse_profile((tmp_path / "live.json").read_text())
        named = {source: verdicts(fault, profile) for source, profile in profiles.items()}
        if all(causes.outcome(fault, source, profile) == "right" for source, profile in profiles.items()):
            return
        assert is_disturbed, named
        # The host then planted a lack of CPU too. Nothing else may be blamed.
        assert set().union(*named.values()) <= {fault.cause, "cpu_starved", "unknown"}, named


@pytest.mark.alone
@pytest.mark.release_only
def test_counters_alone_show_slow_safepoints(java):
    profile = run(java("-Xmx64m", "SlowSafepoint", collector="serial"), "--no-log").profile
    assert "time_to_safepoint" in [each["code"] for each in profile["findings"]], profile["safepoints"]
