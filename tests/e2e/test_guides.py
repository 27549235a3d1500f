"""The guides' commands run, and print what the guides show. The links between the pages lead somewhere.

A page's ```console blocks are one shell session. A command must exit with 0, unless `echo $?` follows and shows
another status. A command that reads the inputs in tests/data/guides must print what is shown word for word, with `...`
wherever lines are left out. Any other command measures something live. The lines that it shows must be in its output,
in that order, though with other numbers, and none of them may be a verdict, a finding or a cause.
"""

import os
import re
import shlex
import shutil
import socket
import sys
from dataclasses import dataclass, field
from fnmatch import fnmatch

import pytest

from harness import BUILD, PATIENCE, ROOT, Child, need_jdk, need_tool

pytestmark = pytest.mark.release_only
GUIDES = ROOT / "docs/guides"
INPUTS = sorted((ROOT / "tests/data/guides").glob("*.xz"))
PAGES = [ROOT / "README.md", *ROOT.glob("CHANGELOG.md"), *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

DATE = r"\d{4}-\d\d-\d\dT[\d:.]+Z"
QUANTITY = r"(?<![\w.])[<+-]?\d+(?:\.\d+)*(?:e[+-]?\d+)?(?:%|[xkM]\b| (?:[num]?s|min|[KMG]iB|B|CPUs?(?! seconds))\b)?"
# In a live run, these depend on what else the machine was doing.
JUDGEMENT = re.compile(r"Verdict:|Findings?\b|Cause\b|\s*Remedy\b|PASS|FAIL|INCONCLUSIVE|.*\bwinner\b")

# A reader takes a moment to type the next command. The script has to wait for the JVM's first collection.
AWAIT_JVM = "until gcmeter stat $! 2>&1 | grep -q '^Pauses  *[1-9]'; do kill -0 $! || exit; sleep 0.1; done"


@dataclass
class Step:
    command: str
    shown: list = field(default_factory=list)
    status: int = 0

    @property
    def is_repeatable(self):
        return any(fnmatch(path.name, os.path.basename(word)) for word in self.command.split() for path in INPUTS)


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


def first_untrue_line(shown, output):
    """Of a live run."""
    rest = shape(output)
    for line in shown:
        if line not in ("", "..."):
            _, found, rest = rest.partition(shape(line))
            if not found:
                return line
            rest = " " + rest
    return None


def first_misquoted_passage(shown, output):
    """Of a repeatable command. Only `...` may stand for words of the output, and only the spacing may differ."""
    words = "".join(f" {word}" for word in output.split())
    pattern = ""
    for number, passage in enumerate(re.split(r"^\.\.\.$", "\n".join(shown), flags=re.MULTILINE)):
        pattern += (".*?" if number else "") + "".join(re.escape(f" {word}") for word in passage.split()) + r"(?!\S)"
        if not re.match(pattern, words):
            return passage
    return None if re.fullmatch(pattern, words) else passage + "\n(and nothing more)"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def folder(tmp_path):
    """Where docs/install.md tells the reader to follow the guides."""
    (tmp_path / "build/try").mkdir(parents=True)
    (tmp_path / "build/release").symlink_to(BUILD)
    (tmp_path / "include").symlink_to(ROOT / "include")
    for path in INPUTS:
        shutil.copy(path, tmp_path / "build/try")
    return tmp_path / "build/try"


@pytest.fixture
def with_workloads(folder, classes, monkeypatch):
    """The guides show the output of JDK 17."""
    monkeypatch.setenv("PATH", str(need_jdk(17).home / "bin"), prepend=os.pathsep)
    monkeypatch.delenv("CLASSPATH", raising=False)
    for path in classes.glob("*.class"):
        shutil.copy(path, folder)
    return folder


def follow(page, folder, results, enter=()):
    steps = steps_of(page.read_text())
    assert steps
    port = free_port()
    script = [f"cd {shlex.quote(str(folder))} || exit"]
    for number, step in enumerate(steps):
        command = step.command.replace(":9746", f":{port}")
        result = shlex.quote(str(results / str(number)))
        script.append(f"{{ {command}\n}} >{result}.out 2>&1; echo $? >{result}.status")
        if re.fullmatch("java .*&", command):
            script.append(AWAIT_JVM)
    script.append("wait; echo done; read -r")

    environment = os.environ | {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "no_proxy": "*"}
    environment |= {"LC_ALL": "C", "TZ": "UTC"}
    limited = [need_tool("timeout"), "--foreground", 2 * PATIENCE, "bash", "-c", "\n".join(script)]
    with Child([*enter, *limited], ready=False, env=environment) as shell:
        finished = shell.stdout.readline() == "done\n"

    for number, step in enumerate(steps):
        status = results / f"{number}.status"
        assert status.exists(), f"the session ended at or before `{step.command}`"
        output = status.with_suffix(".out").read_text()
        assert int(status.read_text()) == step.status, f"$ {step.command}\n{output}"
        untrue = (first_misquoted_passage if step.is_repeatable else first_untrue_line)(step.shown, output)
        assert untrue is None, f"{page.name} shows\n{untrue}\nbut now:\n$ {step.command}\n{output}"
    assert finished, "the guide leaves a process running"


@pytest.mark.parametrize(
    "guide",
    [
        path.name
        for path in sorted(GUIDES.glob("*.md"))
        if steps_of(path.read_text()) and path.name not in ("kubernetes.md", "instrumenting.md", "python.md")
    ],
)
def test_guide(guide, request, tmp_path):
    is_live = not all(step.is_repeatable for step in steps_of((GUIDES / guide).read_text()))
    follow(GUIDES / guide, request.getfixturevalue("with_workloads" if is_live else "folder"), tmp_path)


def test_the_readme(tmp_path):
    if not steps_of((ROOT / "README.md").read_text()):
        pytest.skip("the README has no console block")
    follow(ROOT / "README.md", ROOT, tmp_path)


def test_no_live_run_is_shown_with_a_judgement():
    pages = [ROOT / "README.md", *GUIDES.glob("*.md")]
    live = [step for page in pages for step in steps_of(page.read_text()) if not step.is_repeatable]
    assert [(step.command, line) for step in live for line in step.shown if JUDGEMENT.match(line)] == []


def test_the_kubernetes_guide(with_workloads, island, tmp_path):
    need_tool("curl")
    follow(GUIDES / "kubernetes.md", with_workloads, tmp_path, island.enter)


def test_the_python_guide(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    shutil.copy(ROOT / "workloads/catalogue.py", folder)
    follow(GUIDES / "python.md", folder, tmp_path)


def test_the_library_guide(folder, tmp_path):
    for language, code in FENCE.findall((GUIDES / "instrumenting.md").read_text()):
        if language in ("cpp", "c"):
            (folder / code.split()[1]).write_text(code)  # Its first line is a comment with its name.
    follow(GUIDES / "instrumenting.md", folder, tmp_path)


@pytest.mark.parametrize(
    "output, untrue",
    [
        ("Pauses 2, lasting 1.5 s (<0.1% of\n  wall time)\nNote: new\nHeap size 2 GiB\nPeak RSS 1 GiB", None),
        ("Stops 2, lasting 1 s (1% of wall time)\nHeap size 2 GiB\nPeak RSS 1 GiB", 0),
        ("Pauses unknown\nHeap size 2 GiB\nPeak RSS 1 GiB", 0),
        ("Pauses 2, lasting 1 s (1% of wall time)\nPeak RSS 1 GiB", 2),
        ("Peak RSS 1 GiB\nPauses 2, lasting 1 s (1% of wall time)\nHeap size 2 GiB", 3),
    ],
)
def test_other_numbers_pass_and_other_words_do_not(output, untrue):
    shown = ["Pauses   91, lasting 999 ms (45.1% of wall time)", "...", "Heap size 8 MiB", "Peak RSS 304 MiB"]
    assert first_untrue_line(shown, output) == (None if untrue is None else shown[untrue])


@pytest.mark.parametrize(
    "shown, is_true",
    [
        ("Verdict: It cost 15 ms.\n\nCause gc_work\nPauses 2", True),
        ("Verdict: It cost 15 ms.\n...\nPauses 2", True),
        ("...\nCause   gc_work\n...", True),
        ("Verdict: It cost 16 ms.\n...", False),
        ("Verdict: It cost 1\n...", False),
        ("...\nCause unknown\n...", False),
        ("Verdict: It cost 15 ms.\nPauses 2", False),
        ("Cause gc_work\n...", False),
        ("...\nCause gc_work", False),
        ("...\nPauses 2\n...\nCause gc_work\n...", False),
    ],
)
def test_a_repeatable_command_is_quoted_word_for_word(shown, is_true):
    output = "Verdict: It cost\n         15 ms.\n\nCause    gc_work\nPauses   2\n"
    assert (first_misquoted_passage(shown.splitlines(), output) is None) == is_true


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
