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
    try:
        if sys.version_info >= (3, 8):
            __import__("gcmeter").start()
    except Exception as error:
        sys.stderr.write("gcmeter: this Python is not measured: %s\n" % error)
    finally:
        del sys.path[0]

    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


_start()
