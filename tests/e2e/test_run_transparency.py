"""A command under `gcmeter run` behaves as it does alone."""

import os
import pty
import select
import signal
import subprocess
import sys

import pytest

import kernel
from harness import GCMETER, PATIENCE, Child, execute, gcmeter, parse_profile, run, wait_until

# Prints each signal that it gets, and ends on SIGTERM.
REPORTER = [
    sys.executable,
    "-c",
    """
import signal
wanted = {signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", flush=True)
while (number := signal.sigwait(wanted)) != signal.SIGTERM:
    print(number.name, flush=True)
""",
]


def test_a_command_that_failed_is_not_called_healthy(java):
    result = gcmeter("run", "--", *java("NoSuchClass"))
    assert result.returncode == 1 and "Verdict: The command failed with status 1." in result.stderr


def test_streams_pass_untouched():
    data = bytes(range(256)) * 1000
    result = gcmeter("run", "--", "sh", "-c", "cat; printf own >&2", input=data, text=False)
    assert result.stdout == data
    assert result.stderr.startswith(b"own\n")


def test_arguments_pass_untouched():
    words = ["", "a b", "--json", "--", "[x,y]", "-h", "$HOME", "*"]
    assert gcmeter("run", "--", "printf", "%s|", *words).stdout == "|".join(words) + "|"


@pytest.mark.parametrize(
    "probe",
    [
        "env",
        "ls /proc/self/fd",
        "cat /proc/self/limits",
        "grep -E ^(Sig[BIC]|Umask|NSpgid|NSsid) /proc/self/status",
    ],
)
def test_the_command_inherits_what_it_would_alone(probe, tmp_path, monkeypatch):
    # AddressSanitizer would change the limit on core files.
    monkeypatch.setenv("ASAN_OPTIONS", "disable_coredump=0", prepend=":")

    def unusual_start():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        os.close(0)

    alone = execute(probe.split(), preexec_fn=unusual_start)
    watched = gcmeter("run", "--json", tmp_path / "profile.json", "--", *probe.split(), preexec_fn=unusual_start)
    assert (watched.returncode, watched.stdout) == (0, alone.stdout)


@pytest.mark.parametrize(
    "command, status",
    [
        (["true"], 0),
        (["sh", "-c", "exit 42"], 42),
        (["sh", "-c", "kill -TERM $$"], 143),
        (["sh", "-c", "kill -KILL $$"], 137),
        (["no-such-program"], 127),
        (["/dev/null"], 126),
        (["/"], 126),
    ],
)
def test_exit_status(command, status):
    assert gcmeter("run", "--", *command).returncode == status


def test_the_reader_of_its_output_sees_the_end_when_the_command_closes_it():
    with Child([GCMETER, "run", "--", "sh", "-c", "echo ready; exec >&-; read -r line"]) as watched:
        assert watched.stdout.read() == ""
        assert watched.poll() is None


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["to gcmeter", "to the group"])
def test_each_signal_arrives_once(send):
    numbers = [signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGINT]
    with Child([GCMETER, "run", "--", *REPORTER], stderr=subprocess.PIPE) as watched:
        wait_until(lambda: len(kernel.children(watched.pid)) == 2)
        for number in numbers:
            send(watched.pid, number)
            assert watched.stdout.readline() == number.name + "\n"
            # gcmeter takes signals in turn, so this shows that it has dealt with the last.
            os.kill(watched.pid, signal.SIGUSR2)
            assert watched.stdout.readline() == "SIGUSR2\n"
        watched.terminate()
        assert watched.stdout.read() == ""
        assert watched.wait() == 0


def test_the_command_dies_with_gcmeter():
    with Child([GCMETER, "run", "--", "sh", "-c", "echo ready; exec sleep 1000"]) as watched:
        watched.kill()
        assert watched.stdout.read() == ""


class Terminal:
    """An interactive shell on a terminal of its own."""

    def __enter__(self):
        self.master, slave = pty.openpty()
        self.unread = ""
        self.shell = subprocess.Popen(
            ["bash", "--norc", "--noediting", "-i"],
            preexec_fn=lambda: os.login_tty(slave),
            env=os.environ | {"PS1": "prompt> ", "HISTFILE": "/dev/null", "LC_ALL": "C"},
        )
        os.close(slave)
        self.expect("prompt> ")
        return self

    def type(self, text):
        os.write(self.master, text.encode())

    def expect(self, text):
        """Returns what came before the text."""
        while text not in self.unread:
            assert select.select([self.master], [], [], PATIENCE)[0], self.unread
            self.unread += os.read(self.master, 4096).decode()
        before, _, self.unread = self.unread.partition(text)
        return before

    def __exit__(self, *error):
        os.close(self.master)
        self.shell.wait(PATIENCE)


def test_ctrl_z_and_ctrl_c_on_a_terminal(java):
    with Terminal() as terminal:
        terminal.type(" ".join([GCMETER, "run", "--", *java("Scripted", collector="serial")]) + "\n")
        terminal.expect("ready")
        terminal.type("\x1a")
        assert "Stopped" in terminal.expect("prompt> ")
        terminal.type("fg\ngc\n")
        terminal.expect("ready")
        terminal.type("\x03")
        assert "Pauses        1," in terminal.expect("prompt> ")
        terminal.type("echo status=$?\n")
        terminal.expect("status=130")


def test_ctrl_c_ends_a_shell_loop():
    with Terminal() as terminal:
        terminal.type(f"for i in 1 2; do {GCMETER} run -- sh -c 'echo up$0; exec sleep 100' $i; echo next$i; done\n")
        terminal.expect("up1")
        terminal.type("\x03")
        assert "next1" not in terminal.expect("prompt> ")


@pytest.mark.parametrize("path", ["/no/such/folder/profile.json", "/", "/dev/full", "/proc/version/x"])
def test_an_unwritable_output_is_refused_before_the_command_starts(path):
    result = gcmeter("run", "--json", path, "--", "echo", "started")
    assert (result.returncode, result.stdout) == (125, "")
    assert f"cannot write {path}" in result.stderr


def test_an_earlier_profile_survives_a_command_that_cannot_start(tmp_path):
    path = tmp_path / "profile.json"
    path.write_text("earlier" * 10000)
    gcmeter("run", "--json", path, "--", "no-such-program")
    assert path.read_text() == "earlier" * 10000
    gcmeter("run", "--json", path, "--", "true")
    assert parse_profile(path.read_text())["exit_status"] == 0


def test_the_profile_survives_a_command_that_removes_its_folder(tmp_path):
    (tmp_path / "target").mkdir()
    gcmeter("run", "--json", "target/profile.json", "--", "rm", "-r", "target", cwd=tmp_path)
    assert parse_profile((tmp_path / "target/profile.json").read_text())["exit_status"] == 0


def test_the_profile_survives_a_broken_standard_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = run(["sh", "-c", "exit 3"], stderr=writer)
    os.close(writer)
    assert (result.returncode, result.profile["exit_status"]) == (3, 3)
