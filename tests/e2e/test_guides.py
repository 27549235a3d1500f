"""The guides' commands run, and print what the guides show. The links between the pages lead somewhere.

A guide's ```console blocks are one shell session. A command must exit with 0, unless `echo $?` follows and shows
another status. The lines that it shows must be in its real output, in that order, though with other numbers.
"""

import os
import re
import shlex
import shutil
import socket
import sys
from dataclasses import dataclass, field

import pytest

from harness import BUILD, PATIENCE, ROOT, Child, need_jdk, need_tool

GUIDES = ROOT / "docs/guides"
PAGES = [ROOT / "README.md", *ROOT.glob("CHANGELOG.md"), *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

DATE = r"\d{4}-\d\d-\d\dT[\d:.]+Z"
QUANTITY = r"(?<![\w.])[<+-]?\d+(?:\.\d+)*(?:e[+-]?\d+)?(?:%|[xkM]\b| (?:[num]?s|min|[KMG]iB|B|CPUs?(?! seconds))\b)?"
# What follows one of these labels depends on what else the machine was doing, and so do the indented lines under it.
LABEL_ONLY = re.compile(r"(Verdict:|(?:Stopped|Time went to|Cause|Triggers?|Evidence|Remedy|Timeline)\b)")
# The same goes for the rows under one of these headings, or for their order.
HEADING_ONLY = re.compile(
    r"Findings|Heap +Collections/s|Tried |Figures |Pauses +Count|time_s| +PID|.* Mean +95% interval"
)
# A stop that came before gcmeter had found the JVM has no such line, and may be the longest.
SOMETIMES = re.compile(r"Late thread")

# A reader takes a moment to type the next command. The script has to wait for the JVM's first collection.
AWAIT_JVM = "until gcmeter stat $! 2>&1 | grep -q '^Pauses  *[1-9]'; do kill -0 $! || exit; sleep 0.1; done"


@dataclass
class Step:
    command: str
    shown: list = field(default_factory=list)
    status: int = 0


def steps_of(text):
    steps = []
    for language, block in FENCE.findall(text):
        lines = iter(block.splitlines() if language == "console" else [])
        for line in lines:
            if line == "$ echo $?":
                steps[-1].status = int(next(lines))
            elif line.startswith("$ "):
                steps.append(Step(line[2:]))
            else:
                steps[-1].shown.append(line)
    return steps


def shape(text):
    """The words, without what differs between runs: numbers, their units, counts of threads and where lines break."""
    words = re.sub(f"{DATE}|{QUANTITY}", "#", " ".join(text.split()))
    return f" {words.replace(' (#)', '')} "


def patterns(shown):
    """Each shown line that holds for every run, with a pattern for its shape."""
    skipped = None
    for line in shown:
        if line in ("", "..."):
            skipped = None
        elif SOMETIMES.match(line) or (skipped is not None and line.startswith(skipped)):
            continue
        elif label := LABEL_ONLY.match(line):
            skipped = " "
            yield line, f" {label[1]}(?= )"
        else:
            skipped = "" if HEADING_ONLY.match(line) else None
            yield line, re.escape(shape(line).rstrip()) + "(?= )"


def first_untrue_line(shown, output):
    rest = shape(output)
    for line, pattern in patterns(shown):
        if not (found := re.search(pattern, rest)):
            return line
        rest = rest[found.end() :]
    return None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def folder(tmp_path):
    """Where docs/install.md tells the reader to follow the guides."""
    (tmp_path / "build/try").mkdir(parents=True)
    (tmp_path / "build/release").symlink_to(BUILD)
    (tmp_path / "include").symlink_to(ROOT / "include")
    return tmp_path / "build/try"


@pytest.fixture
def with_workloads(folder, classes, monkeypatch):
    """The guides show the output of JDK 17."""
    monkeypatch.setenv("PATH", str(need_jdk(17).home / "bin"), prepend=os.pathsep)
    monkeypatch.delenv("CLASSPATH", raising=False)
    for path in classes.glob("*.class"):
        shutil.copy(path, folder)
    return folder


def follow(guide, folder, enter=()):
    steps = steps_of((GUIDES / guide).read_text())
    assert steps
    port = free_port()
    script = [f"cd {shlex.quote(str(folder))} || exit"]
    for number, step in enumerate(steps):
        command = step.command.replace(":9746", f":{port}")
        script.append(f"{{ {command}\n}} >../{number}.out 2>&1; echo $? >../{number}.status")
        if re.fullmatch("java .*&", command):
            script.append(AWAIT_JVM)
    script.append("wait; echo done; read -r")

    environment = os.environ | {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "LC_ALL": "C", "no_proxy": "*"}
    limited = [need_tool("timeout"), "--foreground", 2 * PATIENCE, "bash", "-c", "\n".join(script)]
    with Child([*enter, *limited], ready=False, env=environment) as shell:
        finished = shell.stdout.readline() == "done\n"

    for number, step in enumerate(steps):
        status = folder.parent / f"{number}.status"
        assert status.exists(), f"the session ended at or before `{step.command}`"
        output = status.with_suffix(".out").read_text()
        assert int(status.read_text()) == step.status, f"$ {step.command}\n{output}"
        untrue = first_untrue_line(step.shown, output)
        assert untrue is None, f"{guide} shows\n{untrue}\nbut now:\n$ {step.command}\n{output}"
    assert finished, "the guide leaves a process running"


@pytest.mark.parametrize(
    "guide",
    [
        path.name
        for path in sorted(GUIDES.glob("*.md"))
        if steps_of(path.read_text()) and path.name not in ("kubernetes.md", "instrumenting.md", "python.md")
    ],
)
def test_guide(guide, with_workloads):
    follow(guide, with_workloads)


def test_the_kubernetes_guide(with_workloads, island):
    need_tool("curl")
    follow("kubernetes.md", with_workloads, island.enter)


@pytest.mark.release_only
def test_the_python_guide(folder, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    shutil.copy(ROOT / "workloads/catalogue.py", folder)
    follow("python.md", folder)


@pytest.mark.release_only
def test_the_library_guide(folder):
    for language, code in FENCE.findall((GUIDES / "instrumenting.md").read_text()):
        if language in ("cpp", "c"):
            (folder / code.split()[1]).write_text(code)  # Its first line is a comment with its name.
    follow("instrumenting.md", folder)


@pytest.mark.parametrize(
    "output, untrue",
    [
        ("Pauses 2, lasting 1.5 s (<0.1% of\n  wall time)\nNote: new\nCause unknown\nPeak RSS 1 GiB", None),
        ("Stops 2, lasting 1 s (1% of wall time)\nCause unknown\nPeak RSS 1 GiB", 0),
        ("Pauses unknown\nCause unknown\nPeak RSS 1 GiB", 0),
        ("Pauses 2, lasting 1 s (1% of wall time)\nPeak RSS 1 GiB", 2),
        ("Peak RSS 1 GiB\nPauses 2, lasting 1 s (1% of wall time)\nCause unknown", 3),
    ],
)
def test_other_numbers_pass_and_other_words_do_not(output, untrue):
    shown = ["Pauses   91, lasting 999 ms (45.1% of wall time)", "...", "Cause    gc_work", "Peak RSS 304 MiB"]
    assert first_untrue_line(shown, output) == (None if untrue is None else shown[untrue])


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert not broken, "\n".join(broken)


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page for page in PAGES[1:] if f"]({page.relative_to(ROOT)})" not in readme] == []
