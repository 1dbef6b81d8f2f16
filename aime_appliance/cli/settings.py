"""`aime config`."""

import json
import os
import re
from pathlib import Path

import click
from msgspec.structs import replace

from aime_appliance import config, files
from aime_appliance.cli.group import aime
from aime_appliance.errors import BadInput
from aime_appliance.records import Options

SECRETS = ("llm_key", "vision_key", "search_key")
setting_name = click.argument("name", metavar="NAME", type=click.Choice(config.NAMES, case_sensitive=False))


@aime.group("config", invoke_without_command=True)
@click.pass_context
def settings_group(context: click.Context) -> None:
    """Show or change the settings."""
    if context.invoked_subcommand:
        return
    settings, variables = config.load(), config.from_variables()
    click.echo(f"# {config.path()}")
    for name in config.NAMES:
        value = getattr(settings, name)
        shown = json.dumps("********" if value and name in SECRETS else value, ensure_ascii=False)
        click.echo(f"{name} = {shown}" + (f"  # from AIME_{name.upper()}" if name in variables else ""))


@settings_group.command("get")
@setting_name
def get_setting(name: str) -> None:
    """Print one value."""
    click.echo(getattr(config.load(), name))


@settings_group.command("set")
@setting_name
@click.argument("value")
def set_setting(name: str, value: str) -> None:
    """Save one value. Running services take it up when they are restarted."""
    config.save(name, _usable(name, value) if value else value)


@settings_group.command("unset")
@click.argument("name", type=str.lower)
def unset_setting(name: str) -> None:
    """Go back to the default."""
    # A mistyped name in the file stops every other command, so this one must be able to remove it.
    saved = files.read_text(config.path()) if config.path().exists() else ""
    if name not in config.NAMES and not re.search(rf"(?im)^\W*{re.escape(name)}[\"' \t]*[=\]]", saved):
        raise BadInput(f"there is no setting '{name}': 'aime config' lists them")
    config.save(name, None)


def _usable(name: str, value: str) -> str:
    """Try a value now as its reader will, which may be a service with nobody to tell."""
    from aime_appliance import intake
    from aime_appliance.board import thermal
    from aime_appliance.engines import catalogue, llm_url
    from aime_appliance.library import destination
    from aime_appliance.speech import language

    defaults = config.Settings(home=str(config.home()))
    match name:
        case "language" | "output_language":
            return "" if value.strip().lower() == "auto" else language.code(value)
        case "llm_url" | "vision_url":
            llm_url.check(value)
        case "cooling":
            thermal.load(replace(defaults, cooling=value))
        case "preset":
            intake.check(defaults, Options(preset=value.lower()))
        case "backup_to":
            destination.parse(value)
        case "llm" | "voice_model" if name == "voice_model" or value.lower().endswith((".gguf", ".rkllm")):
            return _file(value)
        case "llm":
            catalogue.candidates("llm", replace(defaults, llm=value))
    return value


def _file(typed: str) -> str:
    """Its full path, because the services run in another folder."""
    path = Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 (an unknown ~user must not raise)
    if not path.is_file():
        raise BadInput(f"there is no file {path}")
    return str(path)
