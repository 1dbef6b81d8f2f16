"""How commands are grouped, on the command line and in the help."""

from typing import Any

import click

from aime_appliance.cli.options import ID


class Topics(click.Group):
    """Its help lists the commands by topic, each with the whole of its first sentence."""

    def __init__(self, topics: dict[str, list[click.Command]], **settings: Any) -> None:
        super().__init__(commands=[command for topic in topics.values() for command in topic], **settings)
        self._topics = topics

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [*args[1:], "--help"] if args[:1] == ["help"] else args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for topic, commands in self._topics.items():
            with formatter.section(topic):
                formatter.write_dl([(f"{one.name:{width}}", one.get_short_help_str(200)) for one in commands])


class Listing(click.Group):
    """`list` may be left out: `aime speakers 12` is `aime speakers list 12`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = args[0] == "--json" or ID.fullmatch(args[0]) if args else not self.no_args_is_help
        return super().parse_args(ctx, ["list", *args] if lists else args)
