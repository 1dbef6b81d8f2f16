"""The prompts and sections for one kind of source. The owner's folder goes before the built-in presets."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import yaml
from msgspec import Meta, Struct

from aime_appliance import files
from aime_appliance.analysis.tongue import tongue
from aime_appliance.config import SWITCH
from aime_appliance.errors import BadInput

Kind = Literal["point", "decision", "todo", "question"]
ListName = Literal["key_points", "decisions", "todos", "open_questions"]
KINDS: dict[ListName, Kind] = {
    "key_points": "point",
    "decisions": "decision",
    "todos": "todo",
    "open_questions": "question",
}
DEFAULT = "meeting"
MAX_BYTES = 64_000
_HERE = Path(__file__).parent
_ENDING = re.compile(r"\.ya?ml(\.txt)?$", re.IGNORECASE)  # Notepad adds .txt


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    heading: str | dict[str, str] = ""  # one for all languages, or by language
    cue: str = ""  # the evidence must hold it; without one, the model's label counts


class Preset(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    system: str
    notes: str
    labels: str
    retry: str
    wording: dict[Kind, str]
    merge: str
    summary: str
    translate: str
    conversation: bool = False
    count: Annotated[int, Meta(ge=1, le=10)] = 3
    sections: dict[ListName, Section] = {}

    @property
    def cues(self) -> dict[Kind, str]:
        return {KINDS[name]: section.cue for name, section in self.sections.items() if section.cue}

    def headings(self, language: str) -> dict[str, str]:
        given = {name: section.heading for name, section in self.sections.items() if section.heading}
        return {
            name: heading
            if isinstance(heading, str)
            else heading.get(language) or next(iter(heading.values()))
            for name, heading in given.items()
        }


def names(folder: Path | None = None) -> list[str]:
    return sorted(_paths(folder))


def load(name: str, folder: Path | None = None) -> Preset:
    name = _ENDING.sub("", name.strip().casefold())
    if not (path := _paths(folder).get(name)):
        own = f". Your own go into {folder}/NAME.yaml" if folder else ""
        raise BadInput(f"there is no preset '{name}'; there is: {', '.join(names(folder))}{own}")
    try:
        values = _read(_HERE / "prompts.yaml") | _read(path) | {"name": name}
        preset = msgspec.convert(values, Preset, strict=False)
        _check(preset)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"the preset {path} is not YAML in line {line}: {error.problem}") from None
    except (BadInput, msgspec.ValidationError, yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"the preset {path}: {' '.join(str(error).replace('$.', '').split())}") from None
    return preset


def _paths(folder: Path | None) -> dict[str, Path]:
    found = (path for place in (_HERE / "presets", folder) if place for path in sorted(place.glob("[!.]*")))
    return {_ENDING.sub("", path.name).casefold(): path for path in found if _ENDING.search(path.name)}


def _read(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"it is larger than {MAX_BYTES} bytes")
    text = files.read_text(path).replace("\N{NO-BREAK SPACE}", " ").expandtabs(4)  # YAML knows only spaces
    if "*" in text and any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
        raise BadInput("it may not use aliases (*name)")  # a few of them can fill all memory
    content = yaml.load(text, yaml.BaseLoader)  # all values as text, so that "no" stays Norwegian
    if not isinstance(content, dict):
        raise BadInput("it needs lines of the form 'name: value', with 'notes' among them")
    return _tidied(content)


def _tidied(mapping: dict[Any, Any]) -> dict[str, Any]:
    """Names and keywords count in any letter case, and a list that is only named has its defaults."""
    tidy: dict[str, Any] = {}
    for key, value in mapping.items():
        name = str(key).lower()
        if isinstance(value, dict):
            value = _tidied(value)
        elif name in ("cue", "conversation") and isinstance(value, str):
            value = SWITCH.get(value.lower(), value.lower())
        elif name in ("sections", *KINDS):
            value = value or {}
        tidy[name] = value
    return tidy


def _check(preset: Preset) -> None:
    if missing := set(KINDS.values()) - set(preset.wording):
        raise BadInput(f"'wording' lacks '{min(missing)}'")
    prompts = {name: getattr(preset, name) for name in ("notes", "retry", "merge", "summary", "translate")}
    for name, prompt in (prompts | dict(preset.wording.items())).items():
        if "{text}" not in prompt:
            raise BadInput(f"'{name}' lacks {{text}}, the place where the text goes")
    if unknown := set(preset.cues.values()) - set(tongue("en").patterns):
        raise BadInput(f"there is no cue '{min(unknown)}'")
