"""The prompts for one kind of source."""

from importlib.resources import files

import msgspec

from aime_appliance.errors import BadInput

DEFAULT = "meeting"
_FOLDER = files(__package__) / "presets"


class Preset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    system: str
    notes: str
    retry: str
    merge: str
    summary: str
    translate: str


def load(name: str) -> Preset:
    names = sorted(file.name.removesuffix(".yaml") for file in _FOLDER.iterdir())
    if name not in names:
        raise BadInput(f"there is no preset '{name}'; there is: {', '.join(names)}")
    return msgspec.yaml.decode((_FOLDER / f"{name}.yaml").read_bytes(), type=Preset)
