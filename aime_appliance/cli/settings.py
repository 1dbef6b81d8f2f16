"""`aime config`."""

import json

import click

from aime_appliance import config
from aime_appliance.cli.group import aime

SECRETS = ("llm_key",)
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
    if name == "llm_url" and value:
        from aime_appliance.engines import llm_url

        llm_url.check(value)
    if name in ("language", "output_language") and value:
        from aime_appliance.speech import language

        value = language.code(value)
    config.save(name, value)


@settings_group.command("unset")
@click.argument("name", type=str.lower)
def unset_setting(name: str) -> None:
    """Go back to the default."""
    config.save(name, None)
