"""Which models a machine should have, and getting them. Light to import while nothing is missing."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from aime_appliance.board import machine
from aime_appliance.config import Settings
from aime_appliance.engines import catalogue, rockchip
from aime_appliance.engines.catalogue import MEETING_ROLES, Model, Package
from aime_appliance.errors import AimeError, BadInput, ModelMissing
from aime_appliance.protocol.models import Role

if TYPE_CHECKING:
    from aime_appliance.engines.store import Store

ROLES: tuple[Role, ...] = ("llm", "parakeet", "whisper", "segmentation", "voice")  # of the main job
DOING_WITHOUT = {
    "voice": "Transcripts will have no speakers",
    "whisper": "Only Parakeet's languages can be transcribed",
    "vision": "Pictures in documents will not be described",
}


def ensure(roles: Iterable[Role], settings: Settings) -> None:
    """Fetch a model for each role that has none. One that Aime can do without is tried only once."""
    missing = [
        role
        for role in roles
        if not catalogue.installed(role, settings)
        and not (_is_optional(role, settings) and _given_up(role, settings).exists())
    ]
    for model in (model for role in missing for model in catalogue.candidates(role, settings)):
        if model.own_file:
            raise BadInput(f"{model.own_file}, the {model.role} model in the settings, does not exist")
    if not missing:
        return
    from aime_appliance.engines import store

    try:
        with store.opened(settings) as models:
            for role in missing:
                _provide(role, models, settings)
    except OSError:  # such as a folder that is someone else's, as on a box
        if not all(_is_optional(role, settings) for role in missing):
            raise


def fetch_defaults(settings: Settings) -> None:
    """All that this machine can use. On a board, the CPU's models are there for when the NPU fails."""
    from aime_appliance.engines import store

    for role in DOING_WITHOUT:
        _given_up(role, settings).unlink(missing_ok=True)
    ensure([*ROLES, "vision"], settings)
    if not machine.is_board(settings):
        return
    with store.opened(settings) as models:
        _fetch_best(_fitting("llm", settings, npu=False), models, settings)
        try:
            rockchip.check_driver(settings)
            _fetch_best([catalogue.RUNTIME], models, settings)
            _fetch_best(_fitting("llm", settings, npu=True), models, settings)
        except AimeError as error:
            store.say(f"The NPU will not be used: {error}.")


def fetch_named(packages: list[Package], settings: Settings, *, convert: bool = False) -> None:
    from aime_appliance.engines import store

    if convert:
        packages = [_to_convert(package) for package in packages]
    with store.opened(settings) as models:
        for package in packages:
            _fetch_best([package], models, settings)


def adopt(packages: list[Package], drive: Path, settings: Settings) -> None:
    """Install from a folder, without the network: the packages named, or else all that it holds."""
    from aime_appliance.engines import store

    with store.opened(settings) as models:
        absent = [package.name for package in packages if not models.adopt(package, drive)]
        if absent:
            raise BadInput(f"{drive} does not hold {', '.join(absent)}")
        if not packages and not [each for each in catalogue.packages() if models.adopt(each, drive)]:
            raise BadInput(f"{drive} holds no model that `aime models` lists")


def _to_convert(package: Package) -> Package:
    if not (sources := tuple(source for source in package.sources if source.converter)):
        raise BadInput(f"{package.name} comes only ready-made")
    return msgspec.structs.replace(package, sources=sources)


def _provide(role: Role, models: "Store", settings: Settings) -> None:
    from aime_appliance.engines.store import say

    try:
        _fetch_best(_fitting(role, settings, npu=False), models, settings)
    except AimeError as error:
        if not _is_optional(role, settings):
            raise
        _given_up(role, settings).touch()
        say(f"{DOING_WITHOUT[role]}: {error}. `aime models fetch` tries again.")


def _fetch_best(packages: Iterable[Package], models: "Store", settings: Settings) -> None:
    """Go on to the next source, and then the next model, only when one is refused: a failure may pass."""
    from aime_appliance.engines.download import Refused
    from aime_appliance.engines.store import say

    packages = list(packages)
    for package in packages:
        if catalogue.is_installed(package, settings):
            return
        for source in package.sources:
            origin = source.repository.partition("@")[0]
            say(f"Fetching {package.name} from {origin} ({source.size_mb} MB, {package.licence}).")
            try:
                models.fetch(package, source)
                return
            except Refused as refusal:
                say(f"  Not possible: {refusal}.")
    if packages:
        names = " or ".join(package.name for package in packages)
        raise ModelMissing(f"{names} cannot be had here; `aime models fetch --from FOLDER` takes a copy")


def _fitting(role: Role, settings: Settings, *, npu: bool) -> list[Model]:
    """Those that fit beside a meeting's speech models, best first; then the rest, smallest first."""
    room = machine.memory_budget_mb(settings)
    room -= sum(catalogue.candidates(other, settings)[0].memory_mb for other in MEETING_ROLES)
    models = [model for model in catalogue.candidates(role, settings) if model.npu == npu]
    return sorted(models, key=lambda model: max(model.memory_mb, room))


def _is_optional(role: Role, settings: Settings) -> bool:
    chosen = role == settings.recogniser or (role == "voice" and settings.voice_model)
    return role in DOING_WITHOUT and not chosen


def _given_up(role: str, settings: Settings) -> Path:
    return settings.models_folder / f".no-{role}"
