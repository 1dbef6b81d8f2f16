"""The manual names only commands, options, settings and pages that exist."""

import re

import click
import pytest

from aime_appliance import config
from aime_appliance.cli.main import aime
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def unknown_words(line):
    command, words = aime, line.split()
    while isinstance(command, click.Group) and words and re.fullmatch("[a-z]+", words[0]):
        if not (command := command.commands.get(word := words.pop(0))):
            return [word]
    options = {"--help", *(name for parameter in command.params for name in parameter.opts)}
    named = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words))
    return [] if isinstance(command, click.Group) else [name for name in named if name not in options]


@each_page
def test_commands(page):
    lines = re.findall(r"(?m)(?:^|`|scripts/)aime ([a-z][^`#\n]*)", page.read_text())
    assert {line: unknown for line in lines if (unknown := unknown_words(line))} == {}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_links(page):
    for name, anchor in re.findall(r"""(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)""", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_setting_is_described():
    first_cells = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs/settings.md").read_text())
    assert set(re.findall(r"\w+", " ".join(first_cells))) == set(config.NAMES)
