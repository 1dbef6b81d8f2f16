"""Cooling profiles. They lie in the package, so that an installed wheel has them."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from aime_appliance import files
from aime_appliance.config import Settings
from aime_appliance.errors import BadInput, explained

FOLDER = Path(__file__).parent
Megahertz = Annotated[int, Meta(ge=300, le=3000)]


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    target_celsius: Annotated[float, Meta(ge=50, le=84)]
    start_mhz: Megahertz
    max_mhz: Megahertz


def load(settings: Settings) -> Profile:
    """The profile that `cooling` names: one of those shipped, or the owner's own file."""
    if settings.cooling.lower().endswith(".toml"):
        return read(Path(settings.home) / Path(settings.cooling).expanduser())
    shipped = {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
    if path := shipped.get(re.sub(r"[\s_-]", "", settings.cooling.lower())):
        return read(path)
    raise BadInput(f"cooling is {settings.cooling!r}, but must be {', '.join(shipped)} or a .toml file")


def read(path: Path) -> Profile:
    try:
        return msgspec.convert(files.read_toml(path), Profile, strict=False)
    except OSError as error:
        raise BadInput(str(explained(error))) from None
    except msgspec.ValidationError as error:
        raise BadInput(f"{path}: {str(error).replace('$.', '')}") from None
