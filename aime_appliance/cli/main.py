"""The entry point: the one place where an error becomes a line and an exit status."""

import importlib
import os
import pkgutil
import sys

from aime_appliance import cli
from aime_appliance.cli.group import aime
from aime_appliance.errors import explained

for module in pkgutil.iter_modules(cli.__path__):
    importlib.import_module(f"{cli.__name__}.{module.name}")


def main() -> None:
    os.umask(0o007)  # on the box, the services and the owner share the library through their group
    try:
        aime(prog_name="aime")
    except Exception as error:
        failure = explained(error)
        print(f"aime: {failure}", file=sys.stderr)
        sys.exit(failure.exit_status)
