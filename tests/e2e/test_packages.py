"""Every way to get gcmeter gives one that does the main job, outside the checkout."""

import os
import shutil
import sys

import pytest

from harness import BUILD, ROOT, execute, need_tool, output_of, run, unshare

pytestmark = [pytest.mark.release_only, pytest.mark.xdist_group("builds")]


def build(source, *command):
    result = execute(command, cwd=source, timeout=1800)
    assert result.returncode == 0, result.stdout + result.stderr


def build_command(source, preset):
    build(source, "cmake", "--preset", preset)
    build(source, "cmake", "--build", "--preset", preset, "--target", "gcmeter_command", "-j", os.cpu_count())
    return source / "build" / preset / "bin/gcmeter"


@pytest.fixture
def measure_with(java, tmp_path):
    def check(program):
        profile = run(java("Churn", "200mb", "2", "16"), program=[program], cwd=tmp_path).profile
        assert profile["cpu"]["gc_ns"] > 0 and profile["pauses"]["count"] > 0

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


def test_the_demo_in_a_clone(measure_with, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    output_of([need_tool("git"), "-c", "safe.directory=*", "clone", "--quiet", ROOT.as_uri(), tmp_path / "a clone"])
    measure_with(build_command(tmp_path / "a clone", "release"))
    shown = output_of([tmp_path / "a clone/scripts/demo"])
    assert "org.h2.tools.RunScript (pid" in shown and "Garbage collection (at most)" in shown and "CGCT" in shown
