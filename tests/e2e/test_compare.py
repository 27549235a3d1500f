"""`gcmeter compare`, on real JVMs and on commands whose costs are known."""

import json
import os
import pty
import re
import shlex
import signal
import statistics
import subprocess
from pathlib import Path

import pytest

from browser import Page
from harness import GCMETER, Child, gcmeter, parse_profile, private_logs, wait_until


def compare(*arguments, **options):
    result = gcmeter("compare", "--json", "-", *arguments, **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def saved(folder):
    return [parse_profile(path.read_text()) for path in sorted(folder.glob("*.json"))]


def template(java, *arguments):
    command = shlex.join(java(*arguments))
    return command.replace("-XX:+UseG1GC", "-XX:+Use{gc}GC").replace("-Xmx128m", "-Xmx{heap}")


@pytest.mark.xdist_group("browser")
def test_collectors_and_heaps_behind_a_launcher(java, tmp_path, tab):
    command = template(java, "-Dsecret=hunter2", "Churn", "300mb", "1", "16") + " && true"
    files = [word for kind in ("markdown", "html") for word in (f"--{kind}", tmp_path / f"out.{kind}")]
    lists = ["-L", "gc", "Serial,Z,Shenandoah", "-L", "heap", "96m,192m,8m"]
    result = compare(
        "-r", 3, "-w", 0, *lists, "--save", tmp_path / "runs", *files, "--timeout", "20s", "--log-children", command
    )

    profiles = saved(tmp_path / "runs")
    remainders = []
    for each in result["configurations"]:
        own = [profile for profile in profiles if profile["parameters"] == each["parameters"]]
        if each["parameters"]["heap"] == "8m":
            assert each["failure"]["reason"] and each["metrics"]["wall"] is None
            assert len(own) == 1
            continue
        assert len(own) == 3 and all(profile["pauses"]["max_ns"] > 0 for profile in own)
        for metric, value in [("wall", lambda p: p["wall_ns"]), ("gc_cpu", lambda p: p["cpu"]["gc_ns"])]:
            figures = each["metrics"][metric]
            assert figures["low"] < figures["mean"] == pytest.approx(statistics.mean(map(value, own)))
        assert (each["metrics"]["stalled"] is not None) == (each["parameters"]["gc"] != "Serial")
        remainders.append(statistics.mean(p["cpu"]["process_ns"] - p["cpu"]["gc_ns"] for p in own))
    first = result["configurations"][0]
    assert first["overhead"]["cpu"]["factor"] == pytest.approx(first["metrics"]["cpu"]["mean"] / min(remainders))
    assert len({source["injected"] for p in profiles for source in p["sources"] if "injected" in source}) == 1

    assert "| gc=Z heap=96m | " in (tmp_path / "out.markdown").read_text()
    assert not any("hunter2" in path.read_text() for path in tmp_path.glob("**/*.*"))
    page = Page(tab, tmp_path / "out.html")
    assert len(page.all("#heap figure:first-child polyline")) == 3
    assert len(page.all("#overhead .interval")) == 12
    assert "gc=Z heap=8m failed: out of memory" in page.one("#failures").text
    page.check()


def test_rounds_are_interleaved_and_shuffled_after_a_warm_up(tmp_path):
    result = compare("-r", 8, "-w", 2, "-L", "x", "a,b,c,d", "echo {x} >>order", cwd=tmp_path)
    order = (tmp_path / "order").read_text().split()
    rounds = list(zip(*[iter(order)] * 4))
    assert len(order) == 40 and all(sorted(each) == list("abcd") for each in rounds) and len(set(rounds)) > 2
    assert [each["runs"] for each in result["configurations"]] == [8] * 4


def test_a_winner_needs_the_data():
    commands = ["-n", "quick", "-n", "slow", "sleep 0.05", "sleep 0.6"]
    text = gcmeter("compare", "-r", 7, "-w", 0, *commands).stdout
    wall = text[text.index("Wall time") : text.index("Process CPU")]
    assert "The winner is quick" in wall and "Not measured: GC CPU" in text
    assert "winner is" not in (text := gcmeter("compare", "-r", 2, "-w", 0, *commands).stdout)
    assert "no difference shown" in text


def test_a_failure_is_shown_with_its_output_and_the_others_go_on():
    commands = ["true", "printf 'a\\033[2Jlast words'; exit 7", "no-such-program", "sleep 600"]
    result = gcmeter("compare", "-r", 2, "--timeout", "2s", *commands)
    assert result.returncode == 0
    for part in ("#2 failed: exit status 7", "a\\x1b[2Jlast words", "cannot run no-such-program", "#4 failed: timed"):
        assert part in result.stdout
    assert gcmeter("compare", "false").returncode == 2


def test_a_deep_stack_does_not_hide_its_exception():
    result = gcmeter(
        "compare", "-r", 1, "true", "echo Oops; for i in $(seq 40); do printf '\\tat frame\\n'; done; exit 1"
    )
    assert re.search(r"Oops\n.*at frame", result.stdout)


def test_every_run_reads_the_same_file_of_input(tmp_path):
    (tmp_path / "in").write_text("skipped\nline\n")
    with open(tmp_path / "in", "rb", buffering=0) as given:
        given.seek(8)
        compare("-r", 2, "-w", 1, "cat >>seen", cwd=tmp_path, stdin=given)
    assert (tmp_path / "seen").read_text() == "line\n" * 3


@pytest.mark.parametrize("arguments", [["compare", "sleep 0.3"], ["tune", "--", "sh", "-c", "sleep 0.3; : {options}"]])
def test_input_from_a_pipe_is_refused(arguments):
    result = gcmeter(*arguments, input="line\n")
    assert result.returncode == 2 and "cannot be replayed" in result.stderr


def test_a_jvm_that_did_not_start_fails_behind_a_pipe(java):
    result = compare(
        "-r", 1, "-w", 0, "-L", "heap", "64m,1k", shlex.join(java("-Xmx{heap}", "-version")).replace("'", "") + " | cat"
    )
    assert [(each["failure"] or {}).get("reason") for each in result["configurations"]] == [
        None,
        "its JVM did not start",
    ]


def test_a_command_without_quotes_gets_a_hint():
    result = gcmeter("compare", "java", "-version")
    assert result.returncode == 2 and "in quotes" in result.stderr


def test_ctrl_c_keeps_the_finished_runs_and_ends_the_command(tmp_path):
    command = "if [ -e runs/*run03.json ]; then echo $$ >draft; mv draft pid; exec sleep 600; fi"
    with Child([GCMETER, "compare", "-w", 0, "--save", "runs", command], ready=False, cwd=tmp_path) as child:
        wait_until((tmp_path / "pid").exists)
        os.killpg(child.pid, signal.SIGINT)
        text = child.stdout.read()
        assert child.wait() in (130, -signal.SIGINT)
    assert "3 runs of each" in text and "interrupted" in text and "Wall time" in text
    assert len(saved(tmp_path / "runs")) == 3
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()


def test_the_command_gets_the_environment_that_it_would_have(java, tmp_path):
    first_line = f"{shlex.quote(java()[0])} -version 2>&1 | head -n 1 >seen; env >>seen"
    compare("-r", 1, "-w", 0, first_line, cwd=tmp_path)
    assert "version" in (tmp_path / "seen").read_text().splitlines()[0]
    assert "JAVA_OPTIONS" not in (tmp_path / "seen").read_text()


@pytest.mark.parametrize("release", [8, 17])
def test_a_command_that_is_java_gets_a_log(java, release):
    result = compare("-r", 1, "-w", 0, shlex.join(java("Churn", "200mb", "1", "8", release=release)))
    assert result["configurations"][0]["metrics"]["pause_max"]["mean"] > 0


def test_a_run_that_catches_its_lack_of_memory_fails(java):
    result = compare("-r", 1, "-w", 0, "true", shlex.join(java("Exhaust", "caught")))
    assert result["configurations"][1]["failure"]["reason"] == "out of memory"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_no_signal_leaves_a_jvm_or_a_file(java, tmp_path, number):
    command = f"setsid {shlex.join(java('Churn', '600s', '1', '8'))} & echo $! >draft; mv draft pid; wait"
    with Child([GCMETER, "compare", "--log-children", "--json", "out", command], ready=False, cwd=tmp_path) as child:
        wait_until((tmp_path / "pid").exists)
        pid = int((tmp_path / "pid").read_text())
        wait_until(lambda: private_logs(pid))
        child.send_signal(number)
        child.wait()
        wait_until(lambda: not Path(f"/proc/{pid}").exists() and not private_logs(pid))
    assert set(os.listdir(tmp_path)) == ({"pid"} if number == signal.SIGKILL else {"pid", "out"})


@pytest.mark.parametrize("options, kept", [([], False), (["--with-arguments"], True)])
def test_the_output_of_a_failure_stays_in_the_terminal(java, tmp_path, options, kept):
    files = ["--markdown", "out.md", "--html", "out.html", "--json", "-", "--save", "runs", *options]
    secret = os.environ | {"JAVA_TOOL_OPTIONS": "-DdbPassword=hunter2"}
    result = gcmeter("compare", "-r", 1, "-w", 0, *files, "true", shlex.join(java("Missing")), cwd=tmp_path, env=secret)
    assert "hunter2" in result.stderr
    for text in (result.stdout, (tmp_path / "out.md").read_text(), (tmp_path / "out.html").read_text()):
        assert ("hunter2" in text) == kept
    assert not any("hunter2" in path.read_text() for path in (tmp_path / "runs").iterdir())


def test_saving_replaces_no_file(tmp_path):
    for _ in range(2):
        compare("-r", 2, "-L", "x", "../a,.._a", "--save", tmp_path, "true {x}")
    assert len(saved(tmp_path)) == len(list(tmp_path.iterdir())) == 8


def test_a_terminal_gets_a_bar_with_the_time_left():
    ours, its = pty.openpty()
    subprocess.run([GCMETER, "compare", "-r", "2", "true"], stdout=subprocess.DEVNULL, stderr=its, check=True)
    assert "] 2/3  Round 2 of 2, 0:0" in os.read(ours, 4096).decode()
    for descriptor in (ours, its):
        os.close(descriptor)


@pytest.mark.xdist_group("browser")
def test_values_stay_text(tmp_path, tab):
    value = "</script><img src=x>|$(touch made)`@a"
    outputs = ["--html", "out.html", "--markdown", "out.md"]
    compare("-r", 1, "-L", "x", value + ",b", *outputs, "echo {x} >/dev/null", cwd=tmp_path)
    assert not (tmp_path / "made").exists()
    assert not set("<>`@") & set((tmp_path / "out.md").read_text())
    page = Page(tab, tmp_path / "out.html")
    assert value in page.one("#metrics").text and page.all("img") == []
    page.check()


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "COMMAND"),
        (["-r", "0", "true"], "whole number"),
        (["-L", "a", "1", "-L", "a", "2", "true"], "twice"),
        (["-L", "gc=G1,Z", "true", "true"], "NAME and then"),
        (["echo 'a"], "quote"),
        (["--", "java", "-jar", "a.jar"], "in quotes"),
        (["--save", "/proc/none", "true"], "cannot save"),
        (["-L", "a", "," * 30, "-L", "b", "," * 30, "true"], "limit"),
    ],
)
def test_wrong_usage_is_refused_before_any_run(arguments, message):
    result = gcmeter("compare", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
