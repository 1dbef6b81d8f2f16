"""The entry point: the one place where an error becomes a line and an exit status."""

import importlib
import os
import pkgutil
import re
import sys

from aime_appliance import cli
from aime_appliance.cli.group import aime
from aime_appliance.errors import BadInput, explained

for module in pkgutil.iter_modules(cli.__path__):
    importlib.import_module(f"{cli.__name__}.{module.name}")


def _check_encoding(arguments: list[str]) -> None:
    """Python keeps bytes that are not UTF-8 as lone surrogates. Only a file's name may have them."""
    for number, argument in enumerate(arguments, 1):
        if re.search("[\ud800-\udfff]", argument) and not os.path.lexists(argument):
            raise BadInput(f"argument {number} is not UTF-8: check the terminal's encoding")


def main() -> None:
    os.umask(0o007)  # on the box, the services and the owner share the library through their group
    try:
        _check_encoding(sys.argv[1:])
        aime(prog_name="aime")
    except Exception as error:
        failure = explained(error)
        print(f"aime: {failure}", file=sys.stderr)
        sys.exit(failure.exit_status)
