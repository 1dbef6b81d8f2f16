"""The entry point: the one place where an error becomes a line and an exit status."""

import os
import re
import sys

import click

from aime_appliance import __version__
from aime_appliance.cli import (
    backup,
    bench,
    clock,
    corrections,
    doctor,
    glossary,
    items,
    models,
    pair,
    process,
    record,
    search,
    serve,
    settings,
    speakers,
    status,
    studies,
)
from aime_appliance.cli.groups import Topics
from aime_appliance.cli.output import tell
from aime_appliance.errors import BadInput, explained

# These modules import heavy ones only when a command runs.
aime = Topics(
    {
        "Minutes": [process.process, process.transcribe, process.redo],
        "Recording": [serve.serve, pair.pair, record.record, status.status],
        "The library": [items.list_items, items.show, items.cancel, items.delete],
        "Across meetings": [
            search.search,
            search.todos,
            search.facts,
            search.ask,
            studies.compare,
            studies.crosscheck,
        ],
        "Corrections": [
            speakers.speakers_group,
            corrections.list_passages,
            corrections.fix,
            corrections.strike,
            corrections.points,
            corrections.summary,
            glossary.glossary_group,
        ],
        "Upkeep": [
            settings.settings_group,
            models.models,
            doctor.doctor,
            backup.backup,
            backup.restore,
            clock.clock,
            bench.bench,
        ],
    },
    help="Turn meetings into minutes, on this machine.",
    epilog="An ID is a number from 'aime list', or 'last'. 'aime COMMAND --help' tells more.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
click.version_option(__version__)(aime)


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
        tell(failure)
        sys.exit(failure.exit_status)
