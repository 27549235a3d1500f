"""The code behind the module `gcmeter`.

`gcmeter run --python` loads it under this private name, since a program may have a `gcmeter.py` of its own.
"""

from __future__ import annotations

import atexit
import gc
import os
import sys

if "t" in sys.abiflags:
    # A free-threaded build lays its objects out differently, and crashes on the definition of a module that was built
    # for the stable ABI. Our function depends on no layout, so it is taken from the file as from a plain library.
    import ctypes
    from importlib.machinery import PathFinder

    _spec = PathFinder.find_spec("_gcmeter", [os.path.dirname(__file__)])
    _make_observe = ctypes.PyDLL(str(_spec and _spec.origin)).gcmeter_python_observe
    _make_observe.restype = ctypes.py_object
    _observe = _make_observe()
else:
    _observe = __import__("_gcmeter").observe


def _collections() -> int:
    return sum(generation["collections"] for generation in gc.get_stats())


def _program() -> bytes:
    """The script or module, and never one of its arguments."""
    first = (getattr(sys, "argv", None) or [""])[0]
    whole = getattr(sys, "orig_argv", [])
    if first == "-m" and len(whole) >= len(sys.argv):
        first = whole[-len(sys.argv)]
    return b"" if first.startswith("-") else os.fsencode(os.path.basename(first))


class _Observer:
    def __init__(self, jfr_path: str, counters: bool, is_forked: bool = False) -> None:
        self.jfr_path, self.counters = jfr_path, counters
        stem, extension = os.path.splitext(jfr_path)
        path = f"{stem}-{os.getpid()}{extension}" if is_forked and jfr_path else jfr_path
        version, program = sys.version.split()[0], _program()
        was_enabled = gc.isenabled()
        # No collection may fall between the counts so far and the first callback.
        gc.disable()
        try:
            self.before = _collections()
            earlier = [
                tuple(0 if is_forked else each[key] for each in gc.get_stats()) for key in ("collections", "collected")
            ]
            self.callback, self.finish = _observe(version, program, os.fsencode(path), counters, *earlier)
            gc.callbacks.append(self.callback)
        finally:
            if was_enabled:
                gc.enable()

    def detach(self) -> int:
        """Returns how many collections there have been since it began."""
        count = _collections() - self.before
        if self.callback in gc.callbacks:
            gc.callbacks.remove(self.callback)
        return count


_observers: list[_Observer] = []
_plain_exit = os._exit


def start(jfr_path: str | os.PathLike[str] | None = None) -> None:
    """Measures collections until the program ends, in each process that it forks too. A second call does no harm.

    With `jfr_path` it also records each collection there, and raises OSError if that file cannot be written.
    """
    path = os.path.abspath(jfr_path) if jfr_path else ""
    if not _observers or (path and all(each.jfr_path != path for each in _observers)):
        _observers.append(_Observer(path, counters=not _observers))
    if os._exit is _plain_exit:
        os._exit = _exit  # type: ignore[assignment]


def stop() -> None:
    """Publishes the final figures. The end of the program does that by itself."""
    while _observers:
        observer = _observers.pop()
        observer.finish(observer.detach())


def _exit(status: int) -> None:
    """The workers of multiprocessing end with os._exit, which runs no exit handler."""
    try:
        stop()
    finally:
        _plain_exit(status)


def _start_anew() -> None:
    inherited = list(_observers)
    _observers.clear()
    for observer in inherited:
        observer.detach()
    _observers.extend(_Observer(each.jfr_path, each.counters, is_forked=True) for each in inherited)


atexit.register(stop)
os.register_at_fork(after_in_child=_start_anew)
