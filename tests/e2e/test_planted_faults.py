"""Faults that are planted in real JVMs are found, each in one run. bench/causes.py counts how often."""

import pytest

from faults import causes, need_cpu_limit
from harness import GCMETER, codes, need_jdk, parse_profile, run


@pytest.mark.alone
@pytest.mark.release_only
@pytest.mark.parametrize("name", causes.FAULTS)
def test_a_planted_fault_is_the_first_finding_that_the_host_does_not_explain(name, classes, tmp_path):
    fault = causes.FAULTS[name]
    need_cpu_limit(fault.cpu_limit)
    host = causes.Host()
    profiles = causes.measure(fault, [need_jdk().tool("java"), "-cp", str(classes)], tmp_path, GCMETER)
    parse_profile((tmp_path / "live.json").read_text())
    for source, profile in profiles.items():
        expected = causes.expected_cause(fault, source)
        found = [finding["code"] for finding in host.others(profile["findings"], expected)]
        assert found[:1] == ([] if expected == "gc_work" else [expected]), (source, codes(profile))


@pytest.mark.alone
@pytest.mark.release_only
def test_counters_alone_show_slow_safepoints(java):
    profile = run(java("-Xmx64m", "SlowSafepoint", collector="serial"), "--no-log").profile
    assert "time_to_safepoint" in codes(profile), profile["safepoints"]
