"""The page in English, German and Russian. Each TOML file here maps English to the other two."""

import re
from functools import cache
from importlib.resources import files

import msgspec

LANGUAGES = ("en", "de", "ru")


def preferred(accept_language: str) -> str:
    offers = re.findall(r"(?:^|,)\s*([a-z]+)[^,;]*(?:;\s*q=([01](?:\.[0-9]*)?))?", accept_language.lower())
    weighed = [(language, float(weight or 1)) for language, weight in offers if language in LANGUAGES]
    return max((offer for offer in weighed if offer[1]), key=lambda offer: offer[1], default=("en", 0))[0]


@cache
def table(name: str) -> dict[str, tuple[str, str]]:
    content = files(__package__).joinpath(f"{name}.toml").read_bytes()
    return msgspec.toml.decode(content, type=dict[str, tuple[str, str]])


class Words:
    def __init__(self, language: str) -> None:
        self.language = language
        self._labels = self._in_language("labels")
        self._messages = [
            (re.compile(re.escape(english).replace(r"\{\}", "(.*?)")), own)
            for english, own in self._in_language("messages").items()
        ]

    def label(self, english: str, *values: object) -> str:
        return self._labels.get(english, english).format(*values)

    def message(self, english: str) -> str:
        """What a service said. It is made of clauses, and one that is not known stays in English."""
        return ": ".join(map(self._clause, english.split(": ")))

    def _clause(self, english: str) -> str:
        for pattern, own in self._messages:
            if found := pattern.fullmatch(english):
                return own.format(*found.groups())
        return english

    def _in_language(self, name: str) -> dict[str, str]:
        column = LANGUAGES.index(self.language) - 1
        return {english: own[column] for english, own in table(name).items()} if column >= 0 else {}
