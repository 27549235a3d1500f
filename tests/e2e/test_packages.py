"""Every way to get gcmeter gives one that does the main job, outside the checkout."""

import contextlib
import http.client
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from harness import BUILD, ROOT, Child, execute, need_tool, output_of, run, unshare, wait_until

pytestmark = [pytest.mark.release_only, pytest.mark.xdist_group("builds")]


def build(source, *command):
    result = execute(command, cwd=source, timeout=1800)
    assert result.returncode == 0, result.stdout + result.stderr


def build_command(source, preset):
    build(source, "cmake", "--preset", preset)
    build(source, "cmake", "--build", "--preset", preset, "--target", "gcmeter_command", "-j", os.cpu_count())
    return source / "build" / preset / "bin/gcmeter"


def runs_every_other_command(program, java, folder):
    def printed(*arguments, status=0):
        result = execute([program, *arguments], cwd=folder)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    log, requests = (
        shutil.copy(ROOT / f"tests/data/guides/shop-{name}.xz", folder) for name in ("gc.log", "client.csv")
    )
    fields = ["--request-start", "1", "--request-duration", "2:us"]
    assert "without GC" in printed("report", log, "--requests", requests, *fields, "--html", "page.html")
    assert "Cause" in printed("explain", log) and "Verdict" in printed("size", log)
    assert "No change" in printed("diff", "--before", log, "--after", log)
    assert "FAIL" in printed("check", "--candidate", log, "--max", "pause_max=1ms", status=1)
    job = java("Churn", "20mb", "1", "4")
    assert "Wall time" in printed("compare", "-r", "1", "-w", "0", shlex.join(job))
    assert "budget was too short" in printed("tune", "--budget", "3s", "--", *java("Churn", "0.4s", "1", "4"), status=3)
    with Child(java("Resident", "heap=1")) as jvm:
        assert "Resident" in printed("stat", jvm.pid) and "Heap" in printed("memory", jvm.pid)
        assert "sun.gc.cause" in printed("counters", jvm.pid) and "PID" in printed(
            "top", "--interval", "50ms", "--name", "none"
        )
        with Child([program, "record", folder / "recorded", jvm.pid], ready=False):
            wait_until(lambda: list(folder.glob("recorded/*.jfr")))
    serve = [program, "serve", "--listen", "127.0.0.1:0", "--name", "none"]
    with Child(serve, ready=False, stderr=subprocess.STDOUT) as server:
        port = int(re.search(r"127.0.0.1:(\d+)", server.stdout.readline())[1])
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", "/metrics")
            assert b"gcmeter_" in connection.getresponse().read()


@pytest.fixture
def measure_with(java, tmp_path):
    def check(program):
        profile = run(java("Churn", "200mb", "2", "16"), program=[program], cwd=tmp_path).profile
        assert profile["cpu"]["gc_ns"] > 0 and profile["pauses"]["count"] > 0
        runs_every_other_command(program, java, tmp_path)

    return check


def test_cmake_install(measure_with, tmp_path):
    output_of(["cmake", "--install", BUILD, "--prefix", tmp_path])
    measure_with(tmp_path / "bin/gcmeter")
    for path in [
        "gcmeter/profile.schema.json",
        "gcmeter/prometheus/rules.yml",
        "man/man1/gcmeter.1",
        "bash-completion/completions/gcmeter",
    ]:
        assert (tmp_path / "share" / path).stat().st_size > 0


def package(generator, pattern, folder):
    build(folder, "cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    [path] = folder.glob(pattern)
    return path


def test_deb(measure_with, tmp_path):
    deb = package("DEB", "*.deb", tmp_path)
    output_of([need_tool("dpkg-deb"), "--extract", deb, tmp_path / "root"])
    measure_with(tmp_path / "root/usr/bin/gcmeter")
    assert run(
        [sys.executable, "-c", "import time; time.sleep(0.2)"], "--python", program=[tmp_path / "root/usr/bin/gcmeter"]
    ).profile["collections"]
    assert "libc6" in output_of(["dpkg-deb", "--field", deb, "Depends"])


def test_tarball(measure_with, tmp_path):
    output_of(["tar", "-xf", package("TGZ", "*.tar.gz", tmp_path), "--strip-components=1"], cwd=tmp_path)
    measure_with(tmp_path / "bin/gcmeter")


def test_the_static_binary_needs_nothing_else(measure_with, tmp_path):
    measure_with(shutil.copy(build_command(ROOT, "static"), tmp_path))
    shutil.copy(ROOT / "tests/data/hsperfdata/jdk21-g1.hsperfdata", tmp_path / "saved")
    assert "sun.gc.cause=" in output_of([*unshare("--mount"), f"--root={tmp_path}", "/gcmeter", "counters", "/saved"])


def test_the_demo_in_a_clone(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    output_of([need_tool("git"), "-c", "safe.directory=*", "clone", "--quiet", ROOT.as_uri(), tmp_path / "a clone"])
    shown = output_of([tmp_path / "a clone/scripts/demo"], timeout=1800)
    assert "org.h2.tools.RunScript (pid" in shown and "Garbage collection (at most)" in shown
    assert "Verdict: The young generation is too small" in shown and "gcmeter diff --before" in shown
