"""Runs in the guest. Imports each of Aime's modules, and each library that one of them imports anywhere."""

import ast
import importlib
import sys
from pathlib import Path

import aime_appliance

PACKAGE = Path(aime_appliance.__file__).parent
BESIDE_THE_NPU_DRIVER_ONLY = "rknnlite"


def imported_by(path):
    """Most libraries are imported inside a function, when a file or a model calls for them."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


names = {"evdev"}  # the recorder asks it in a process of its own
for path in PACKAGE.rglob("*.py"):
    if path.parent.name != "converters":  # each has an environment of its own
        names.update(imported_by(path))
        if path.stem not in ("__init__", "__main__"):
            names.add(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
names = {name for name in names if not name.startswith(BESIDE_THE_NPU_DRIVER_ONLY)}
for name in sorted(names):
    importlib.import_module(name)
libraries = {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {PACKAGE.name}
print(len(libraries), "libraries:", *sorted(libraries))
