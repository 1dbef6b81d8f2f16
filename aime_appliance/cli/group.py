"""The group that every command joins. Commands import heavy modules only when they run."""

import click

from aime_appliance import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def aime() -> None:
    """Turn meetings into minutes, on this machine."""
