"""Builds the Python module for pip. It needs a C++20 compiler, and none of the command's libraries."""

import re
import sys
from pathlib import Path

from setuptools import Extension, setup  # type: ignore[import]

VERSION = re.findall(r'VERSION_STRING "(.*)"', Path("include/gcmeter/version.h").read_text())[0]
HAS_STABLE_ABI = "t" not in sys.abiflags
SOURCES = [path for layer in ("core", "jfr_writer", "meter") for path in sorted(Path("src").glob(f"{layer}/**/*.cpp"))]

# As one file, the library compiles several times faster.
library = Path("build/python/library.cpp")
library.parent.mkdir(parents=True, exist_ok=True)
library.write_text("".join(f'#include "{path.relative_to("src")}"\n' for path in SOURCES))

setup(
    version=VERSION,
    package_dir={"": "adapters/python"},
    py_modules=["gcmeter", "_gcmeter_hooks"],
    ext_modules=[
        Extension(
            "_gcmeter",
            ["adapters/python/extension.cpp", str(library)],
            include_dirs=["include", "src"],
            extra_compile_args=["-std=c++20", "-fvisibility=hidden", "-g0", "-w"],
            extra_link_args=["-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL"],
            py_limited_api=HAS_STABLE_ABI,
        )
    ],
    options={
        "bdist_wheel": {"py_limited_api": "cp38"} if HAS_STABLE_ABI else {},
        "build": {"build_base": "build/python"},
        "egg_info": {"egg_base": "build/python"},
    },
)
