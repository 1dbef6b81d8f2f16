"""`aime config`."""

import json
import os
from pathlib import Path

import click
from msgspec.structs import replace

from aime_appliance import config, files
from aime_appliance.errors import BadInput

SECRETS = ("llm_key", "vision_key", "search_key")
setting_name = click.argument("name", type=lambda typed: config.known(files.spelled(typed)))


@click.group("config", invoke_without_command=True)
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
    value = getattr(config.load(), name)
    click.echo(value if isinstance(value, str) else json.dumps(value))


@settings_group.command("set")
@setting_name
@click.argument("value")
def set_setting(name: str, value: str) -> None:
    """Save one value. It holds from the next item on, or from the next start of the services."""
    config.save(name, _usable(name, value) if value else value)


@settings_group.command("unset")
@click.argument("name", type=files.spelled)
def unset_setting(name: str) -> None:
    """Go back to the default."""
    # A mistyped name in the file stops every other command, so this one must be able to remove it.
    config.save(name if name in config.saved() else config.known(name), None)


def _usable(name: str, value: str) -> str:
    """Try a value now as its reader will, which may be a service with nobody to tell."""
    from aime_appliance.analysis import preset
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
            return preset.load(value, defaults.presets_folder).name
        case "backup_to":
            return str(place) if isinstance(place := destination.parse(value), destination.Folder) else value
        case "models":
            return str(_full(value))
        case "import_folders":
            return ":".join(str(_full(folder)) for folder in value.split(":") if folder)
        case "mic" if "/" in value or _full(value).is_file():
            return _file(value)
        case "llm" | "voice_model" if name == "voice_model" or value.lower().endswith((".gguf", ".rkllm")):
            return _file(value)
        case "llm":
            catalogue.candidates("llm", replace(defaults, llm=value))
    return value


def _full(typed: str) -> Path:
    """The services, and the next command, run in another folder."""
    return Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 (an unknown ~user must not raise)


def _file(typed: str) -> str:
    if not (path := _full(typed)).is_file():
        raise BadInput(f"there is no file {path}")
    return str(path)
