"""`gcmeter run --python` puts this folder on PYTHONPATH. It starts the module, and then gives way to the program's own.

Any Python may meet this file, so it keeps to the syntax that they all have.
"""

import os
import sys


def _start():
    # type: () -> None
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
    sys.path.insert(0, os.path.normpath(os.path.join(here, "../../python3/dist-packages")))
    loaded = set(sys.modules)
    try:
        # A subinterpreter runs this file too, but a process has only one set of counters.
        if sys.version_info >= (3, 8) and getattr(__import__("_thread"), "_is_main_interpreter", lambda: True)():
            __import__("_gcmeter_hooks").start()
    except Exception as error:
        sys.stderr.write("gcmeter: this Python is not measured: %s\n" % error)
    finally:
        del sys.path[0]
    # What we imported must not stand in for a module of the program that has the same name.
    for name in set(sys.modules) - loaded - set(sys.builtin_module_names):
        if not name.startswith("_"):
            del sys.modules[name]

    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


_start()
