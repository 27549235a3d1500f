"""Groups of threads, whatever their names, number and lifetimes."""

import re

import pytest

import kernel
from harness import GCMETER, MS, THREADS, Child, gcmeter, groups, parse_profile, run, stat, unshare, warnings


def cpu_of(threads, pattern):
    return sum(thread.cpu for thread in threads.values() if re.fullmatch(pattern, thread.name, re.DOTALL))


def test_groups_classify_any_program():
    with Child([THREADS, "spin", "marker-0", "30", "spin", "marker-1", "20", "spin", "io", "10"]) as program:
        threads = kernel.freeze(program.pid)
        profile = stat(program.pid, "--gc-group", "markers=marker-*", "--group", "io=io", "--group", "none=absent")
        plain = stat(program.pid)
    found = groups(profile)
    assert (found["markers"]["cpu_ns"], found["markers"]["threads"]) == (cpu_of(threads, "marker-."), 2)
    assert (found["io"]["cpu_ns"], found["io"]["gc"]) == (cpu_of(threads, "io"), False)
    assert (profile["cpu"]["gc_ns"], profile["cpu"]["bound"]) == (found["markers"]["cpu_ns"], "lower")
    assert "none" in warnings(profile)["group_empty"]
    assert plain["cpu"]["gc_ns"] is None and "--gc-group" in warnings(plain)["not_a_jvm"]


def test_jvm_names_do_not_make_a_program_a_jvm():
    with Child([THREADS, "spin", "VM Thread", "20", "spin", "GC Thread#0", "20"]) as program:
        profile = stat(program.pid)
    assert (profile["subject"]["runtime"], profile["cpu"]["gc_ns"]) == ("native", None)


def test_a_users_group_comes_out_of_the_application(java):
    with Child(java("Scripted")) as jvm:
        jvm.do("spin http-nio-8080-exec-12")
        kernel.freeze(jvm.pid)
        plain, grouped = stat(jvm.pid), stat(jvm.pid, "--group", "web=http-nio-8080-exec-*", "--group", "rest=*")
    assert groups(grouped)["web"]["cpu_ns"] >= 300 * MS
    assert grouped["cpu"]["gc_ns"] == plain["cpu"]["gc_ns"]


@pytest.mark.parametrize(
    "collector, name",
    [
        ("g1", "GC Thread#0"),
        ("g1", "GC Thread#77"),
        ("g1", "VM Thread"),
        ("g1", "ZWorker#0"),
        ("serial", "GC Thread#0"),
    ],
)
def test_an_application_thread_with_a_gc_name_is_not_gc(java, collector, name):
    with Child(java("Scripted", collector=collector)) as jvm:
        jvm.do("spin " + name)
        threads = kernel.freeze(jvm.pid)
        profile = stat(jvm.pid)
    impostor = max(thread.cpu for thread in threads.values() if thread.name == name)
    assert profile["cpu"]["gc_ns"] < impostor <= groups(profile)["application"]["cpu_ns"]
    assert name in warnings(profile)["lookalike_thread"]


def test_time_goes_to_a_threads_latest_name():
    arguments = ["--gc-group", "old=creator", "--gc-group", "new=worker"]
    with Child(
        [
            GCMETER,
            "run",
            "--json",
            "/dev/stdout",
            *arguments,
            "--",
            THREADS,
            "rename",
            "creator",
            "worker",
            "brief",
            "other",
            "1",
        ]
    ) as watched:
        found = groups(parse_profile(watched.communicate()[0]))
    assert "old" not in found
    assert found["new"]["cpu_ns"] >= 100 * MS


HOSTILE = ["a) R 1 (b", "two\nlines", "\x1b[2J\x1b]0;x\x07", "[*]?\\", "\u202eevil", "\udcff\udcfe"]


@pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))
def test_hostile_names_stay_text(name, tmp_path):
    link = tmp_path / name
    link.symlink_to(THREADS)
    with Child([link, "spin", name, "20"]) as program:
        threads = kernel.freeze(program.pid)
        profile = stat(program.pid, "--gc-group", f"{name}=*")
        text = gcmeter("stat", program.pid, "--gc-group", f"{name}=*").stdout
    assert profile["cpu"]["gc_ns"] == cpu_of(threads, ".*")
    assert all(line.isprintable() for line in text.split("\n"))
    assert not text.startswith("two\n")


@pytest.mark.parametrize("glob", ["busy", "*"])
def test_ten_thousand_threads_with_few_descriptors(glob):
    few = ["sh", "-c", 'ulimit -n 64 && exec "$@"', "-", GCMETER]
    with Child([THREADS, "idle", "sleeper", "10000", "spin", "busy", "20"]) as program:
        threads = kernel.freeze(program.pid)
        found = groups(stat(program.pid, "--gc-group", f"chosen={glob}", program=few))["chosen"]
    assert found["cpu_ns"] == cpu_of(threads, glob.replace("*", ".*"))
    assert found["threads"] == (1 if glob == "busy" else 10002)


def test_a_jvm_with_ten_thousand_threads(java):
    profile = run(java("Idle", "10000", collector="parallel")).profile
    assert groups(profile)["gc_parallel_workers"]["cpu_ns"] > 0
    assert profile["pauses"]["count"] >= 1


def test_a_thread_that_exits_keeps_its_time():
    found = groups(run([THREADS, "brief", "gc", "50", "brief", "gc", "50"], "--gc-group", "gc=gc").profile)
    assert found["gc"]["threads"] == 2
    assert 100 * MS <= found["gc"]["cpu_ns"] < 110 * MS


def test_a_thread_that_lives_only_inside_a_window_is_counted():
    with Child([THREADS, "later", "brief", "gc", "50"]) as program:
        arguments = ["stat", program.pid, "--interval", "200ms", "--gc-group", "gc=gc", "--json", "-"]
        with Child([GCMETER, *arguments], ready=False) as watcher:
            watcher.stdout.readline()
            program.do("")
            watcher.terminate()
            windows = [parse_profile(line) for line in watcher.stdout]
    assert 50 * MS <= sum(window["cpu"]["gc_ns"] or 0 for window in windows) < 60 * MS


def test_parts_add_up_while_threads_come_and_go():
    with Child([THREADS, "churn", "gc", "1", "churn", "other", "3"]) as program:
        result = gcmeter(
            "stat", program.pid, "--interval", "20ms", "--duration", "1s", "--gc-group", "gc=gc", "--json", "-"
        )
    windows = [parse_profile(line) for line in result.stdout.splitlines()]
    assert result.returncode == 0 and windows
    assert all(window["cpu"]["bound"] in ("lower", None) for window in windows)


def test_freeing_the_address_space_is_not_gc():
    result = run([THREADS, "last", "gc", "1024"], "--gc-group", "gc=gc")
    own_clock_before_exit = int(result.stdout)
    assert result.profile["cpu"]["gc_ns"] == pytest.approx(own_clock_before_exit, abs=2 * MS)


@pytest.mark.parametrize("content", ["0 0 0\n", ""])
def test_a_kernel_without_schedstat(java, tmp_path, content):
    (tmp_path / "schedstat").write_text(content)
    hide = 'for file in /proc/$1/task/*/schedstat; do mount --bind "$0" $file || exit; done; shift; exec "$@"'
    with Child(java("Scripted", collector="serial")) as jvm:
        jvm.do("churn 300mb 2 32")
        threads = kernel.freeze(jvm.pid)
        hidden = [*unshare("--mount"), "sh", "-c", hide, tmp_path / "schedstat", jvm.pid, GCMETER]
        profile = stat(jvm.pid, program=hidden)
    # User and system time are each rounded down to a tick.
    assert 0 <= cpu_of(threads, "VM Thread") - profile["cpu"]["gc_ns"] < 20 * MS
    assert groups(profile)["vm"]["run_queue_ns"] is None
    assert "CONFIG_SCHED_INFO" in warnings(profile)["no_schedstat"]
