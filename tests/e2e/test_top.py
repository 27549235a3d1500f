"""`top` in tmux, and without a terminal."""

import os
import re
import shlex
import signal

import pytest

import kernel
from harness import GCMETER, execute, need_tool, output_of, wait_until
from island import HOST


class Tmux:
    """One window, whose shell says afterwards whether the terminal's modes are as before."""

    def __init__(self, socket, command):
        self.tmux = [need_tool("tmux"), "-u", "-S", socket, "-f", "/dev/null"]
        script = f'trap : INT; a=$(stty -g); echo before; {shlex.join(command)}; s=$?; [ "$a" = "$(stty -g)" ] '
        script += '&& echo "restored $s"; cat'
        self.do("new-session", "-d", "-x", 150, "-y", 20, "sh", "-c", script)

    def do(self, *arguments):
        return output_of([*self.tmux, *arguments])

    def screen(self, pattern, *options):
        def matching():
            self.last = self.do("capture-pane", "-p", *options)
            return re.search(pattern, self.last, re.DOTALL)

        try:
            wait_until(matching)
        except AssertionError:
            pytest.fail(f"no {pattern} in\n{self.last}")
        return self.last

    def type(self, *keys):
        self.do("send-keys", *keys)

    def gcmeter_pid(self):
        [nsenter] = kernel.children(int(self.do("display", "-p", "#{pane_pid}")))
        return kernel.children(nsenter)[0]


@pytest.fixture
def top(island, tmp_path_factory):
    socket = tmp_path_factory.mktemp("tmux") / "socket"
    # If Ctrl-C ended nsenter, the shell would look at the terminal before gcmeter had restored it.
    enter = ["env", "--ignore-signal=INT", *island.enter, "env", "--default-signal=INT", "LC_ALL=C.UTF-8"]
    yield lambda *variables: Tmux(socket, [*enter, *variables, GCMETER, "top", "--interval", "200ms"])
    execute([need_tool("tmux"), "-S", socket, "kill-server"])


def test_it_sorts_filters_and_opens_a_jvm(island, java, top):
    idle = island.start(java("Idle", collector="serial"))
    island.start(java("Churn", "600s", "1", "48"), ready=False)
    window = top()
    assert "GC_HISTORY" in window.screen(r"g1 .*[▁-█] Churn.*serial .*Idle")
    window.type("N")
    window.screen(r"Idle.*Churn.*sort: PID")
    window.type("r")
    window.screen(r"Churn.*Idle")
    window.type("Down", "Enter")
    assert "VM thread" in window.screen(rf"Idle \(pid {idle.inner}\).*Application")
    idle.stdin.close()
    window.screen("has ended")
    window.type("Enter")
    island.start([HOST])
    window.screen(r"libgcmeter.*Churn")
    window.type("/", "CHU", "Enter")
    assert "libgcmeter" not in window.screen("filter: CHU")
    window.type("?")
    window.screen("SHARE%  +GC's part")


def test_it_survives_any_size(island, java, top):
    island.start(java("Idle"))
    window = top()
    window.screen("Idle")
    for width, height in [(1, 1), (9, 3), (40, 8)]:
        window.do("resize-window", "-x", width, "-y", height)
        window.type("Enter", "Enter", "End")
    assert "JDK" not in window.screen(r"\n +PID +CPU% +GC_CPU% NAME\n.*Idle")
    window.do("resize-window", "-x", 160, "-y", 30)
    window.screen("CONTAINER +JDK")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color(top, no_color):
    screen = top(f"NO_COLOR={no_color}").screen("No JVM", "-e")
    assert bool(re.search(r"\x1b\[[34][0-7]m", screen)) == (not no_color)


def test_a_name_stays_text(island, top):
    island.start(["bash", "-c", 'exec -a "$0" "$1"', "a\x1b[2Jb%n", HOST])
    assert "PID" in top().screen(re.escape(r"a\x1b[2Jb%n"))


@pytest.mark.parametrize("ending", ["q", "C-c", signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1])
def test_the_terminal_is_restored(top, ending):
    window = top()
    window.screen("No JVM")
    if isinstance(ending, str):
        window.type(ending)
    else:
        os.kill(window.gcmeter_pid(), ending)
    assert "PID" not in window.screen("before.*restored 0" if ending == "q" else "before.*restored")
    assert window.do("display", "-p", "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}") == "0 1 0\n"


def test_without_a_terminal_it_prints_one_table(island, java):
    busy = island.start(java("Scripted", collector="serial"))
    island.start(java("-XX:-UsePerfData", "Idle"))
    busy.send("churn 600s 1 48")
    # Findings may follow the table, as on a host whose CPUs are busy.
    summary, headings, *lines = island.output_of([GCMETER, "top"]).split("\n\n")[0].splitlines()
    first, second = (dict(zip(headings.split(), re.sub(r" (\w?i?B)", r"\1", line).split())) for line in lines)
    assert summary.startswith("2 processes")
    assert (first["NAME"], first["PID"], first["COLLECTOR"]) == ("Scripted", str(busy.inner), "serial")
    assert 1 < float(first["GC_CPU%"]) < float(first["CPU%"])
    assert float(first["SHARE%"]) == pytest.approx(100 * float(first["GC_CPU%"]) / float(first["CPU%"]), abs=1)
    assert (second["NAME"], second["PAUSE%"], second["HEAP"]) == ("Idle", "-", "-")
