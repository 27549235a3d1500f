"""Other projects build against the library, and may rely on it while their world is stopped."""

import os
import re
import signal

import pytest

from harness import BUILD, ROOT, execute, need_tool, output_of

pytestmark = [pytest.mark.release_only, pytest.mark.xdist_group("builds")]
CONSUMERS = ROOT / "tests/consumers"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved."""
    folder = tmp_path_factory.mktemp("library")
    output_of(["cmake", "--install", BUILD, "--prefix", folder / "old"])
    return (folder / "old").rename(folder / "new")


def assert_works(program, **options):
    assert re.search(
        r"Parallel workers.*Pause Mark.*Thread Roots[^\n]* 42\n", output_of([program], **options), re.DOTALL
    )


def test_a_program_built_against_the_released_header(prefix, tmp_path):
    released = ROOT / "tests/data/formats/include-0.1"
    [library] = prefix.glob("**/libgcmeter-c.so")
    output_of([need_tool("cc"), "-I", released, released / "consumer.c", library, "-pthread", "-o", tmp_path / "old"])
    assert_works(tmp_path / "old", env=os.environ | {"LD_LIBRARY_PATH": str(library.parent)})


def build_with_cmake(folder, *definitions):
    output_of(["cmake", "-S", CONSUMERS, "-B", folder, "-G", "Ninja", *(f"-D{each}" for each in definitions)])
    output_of(["cmake", "--build", folder, "--target", "consumer", "-j", os.cpu_count()], timeout=1800)
    return folder / "consumer"


@pytest.mark.parametrize("language", ["C", "CXX"])
def test_find_package(prefix, tmp_path, language):
    assert_works(build_with_cmake(tmp_path, f"LANGUAGE={language}", f"CMAKE_PREFIX_PATH={prefix}"))


@pytest.mark.parametrize(
    "compiler, source, package",
    [
        (["gcc", "-std=c99", "-pedantic"], "consumer.c", "gcmeter"),
        (["gcc", "-std=c99", "-pedantic"], "consumer.c", "gcmeter-c"),
        (["g++", "-std=c++20", "-fno-exceptions", "-fno-rtti"], "consumer.cpp", "gcmeter"),
    ],
)
def test_pkg_config(prefix, tmp_path, compiler, source, package):
    [folder] = prefix.glob("lib*/**/pkgconfig")
    environment = os.environ | {"PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
    flags = output_of([need_tool("pkg-config"), "--cflags", "--libs", package], env=environment).split()
    output_of([*compiler, "-Wall", "-Werror", CONSUMERS / source, *flags, "-o", tmp_path / "consumer"])
    assert_works(tmp_path / "consumer", env=environment)


@pytest.mark.parametrize("language", ["C", "CXX"])
def test_fetch_content_needs_none_of_the_commands_dependencies(tmp_path, language):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    commit = output_of([need_tool("git"), "-C", ROOT, "rev-parse", "HEAD"]).strip()
    hidden = [f"CMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in "CLI11 fmt nlohmann_json tl-expected GTest".split()]
    assert_works(
        build_with_cmake(tmp_path, f"LANGUAGE={language}", f"REPOSITORY={ROOT.as_uri()}", f"COMMIT={commit}", *hidden)
    )


def test_the_shared_library_exports_just_the_c_api():
    exported = output_of(["nm", "--dynamic", "--defined-only", "--just-symbols", BUILD / "lib/libgcmeter-c.so"]).split()
    declared = re.findall(r"\b(gcmeter_\w+)\(", (ROOT / "include/gcmeter/gcmeter.h").read_text())
    assert (
        set(exported) == set(declared) == set(re.findall(r"\b(gcmeter_\w+)\(", (CONSUMERS / "consumer.c").read_text()))
    )


def test_the_library_has_no_global_state_and_starts_no_thread():
    symbols = output_of(["objdump", "--syms", "--demangle", BUILD / "libgcmeter.a"])
    writable = re.findall(r" O \.(?:t?bss|t?data)(?!\.rel\.ro)\S*\s+\w+ +(.*)", symbols)
    assert [name for name in writable if "DW.ref." not in name and "__ioinit" not in name] == []
    assert "pthread_key_create" in symbols and "pthread_create" not in symbols and "_M_start_thread" not in symbols


def test_scopes_neither_allocate_lock_wait_nor_do_io(tmp_path):
    pauses, stalls = map(int, output_of([BUILD / "tests/world-stopper", tmp_path / "gc.jfr"]).split())
    assert pauses == 2 * stalls > 4000


@pytest.mark.parametrize(
    "trap, death", [("allocate", signal.SIGABRT), ("lock", signal.SIGABRT), ("write", signal.SIGSYS)]
)
def test_the_traps_work(tmp_path, trap, death):
    assert execute([BUILD / "tests/world-stopper", tmp_path / "gc.jfr", trap], cwd=tmp_path).returncode == -death


def test_a_plugin_exports_nothing_of_the_library(tmp_path):
    """So two copies in one process never meet, whatever their releases."""
    for compiler, source in [(["gcc"], "consumer.c"), (["g++", "-std=c++20"], "consumer.cpp")]:
        plugin = tmp_path / "plugin.so"
        files = [CONSUMERS / source, BUILD / "libgcmeter.a"]
        output_of([*compiler, "-O2", "-shared", "-fPIC", "-I", ROOT / "include", *files, "-lstdc++", "-o", plugin])
        exported = output_of(["nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", plugin]).splitlines()
        assert "main" in exported
        assert [name for name in exported if re.match(r"gcmeter_|gcmeter::(Meter|Cycle::[a-z]|detail::)", name)] == []


@pytest.mark.parametrize("options, status", [([], -signal.SIGABRT), (["-DNDEBUG"], 1)])
def test_the_hosts_own_build_decides_whether_a_misuse_aborts(tmp_path, options, status):
    source = """#include <gcmeter/gcmeter.hpp>
        int main() { gcmeter::Meter meter; meter.phase(gcmeter::PhaseId{9}).end(); return meter.problems().misuses; }"""
    compiler = ["g++", "-std=c++20", *options, "-I", ROOT / "include", "-x", "c++", "-", "-x", "none"]
    output_of([*compiler, BUILD / "libgcmeter.a", "-o", tmp_path / "host"], input=source)
    assert execute([tmp_path / "host"], cwd=tmp_path).returncode == status
