"""Settings: defaults, then `config.toml` in the home, then `AIME_*` variables."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from aime_appliance import files
from aime_appliance.errors import BadInput

BOX_HOME = Path("/var/lib/aime")
Count = Annotated[int, Meta(ge=0)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """docs/settings.md describes each. An empty text or a zero means "not set"."""

    home: str
    models: str = ""
    voice_model: str = ""
    recogniser: Literal["parakeet", "whisper"] = "parakeet"
    language: str = ""
    output_language: str = ""
    preset: str = ""
    llm: str = ""
    llm_url: str = ""
    llm_model: str = ""
    llm_reduce_model: str = ""
    llm_key: str = ""
    llm_context: Annotated[int, Meta(ge=1024)] = 4096
    vision_url: str = ""
    vision_model: str = ""
    vision_key: str = ""
    pictures_per_chunk: Count = 3
    threads: Count = 0
    memory_mb: Count = 0
    cooling: str = "bare"
    mic: str = ""
    mic_speed: Annotated[float, Meta(gt=0)] = 1.0
    button_device: str = "aime-button"
    button_key: str = "KEY_RECORD"
    led: str = "aime-led"
    silence_minutes: Annotated[float, Meta(gt=0, le=1440)] = 20
    max_hours: Annotated[float, Meta(gt=0, le=24)] = 12
    reserve_mb: Count = 500
    keep_audio_days: Count = 0
    keep_items_days: Count = 0
    backup_to: str = ""
    port: Annotated[int, Meta(ge=0, le=65535)] = 8480
    lan: Literal["auto", "on", "off"] = "auto"
    https_port: Annotated[int, Meta(ge=0, le=65535)] = 443
    import_folders: str = ""
    outside_sources: bool = False
    search_service: Literal["", "searxng", "serper", "searchapi"] = ""
    search_url: str = ""
    search_key: str = ""
    sysroot: str = "/"

    @property
    def library_folder(self) -> Path:
        return Path(self.home, "library")

    @property
    def presets_folder(self) -> Path:
        return Path(self.home, "presets")

    @property
    def run_folder(self) -> Path:
        return Path(self.home, "run")

    @property
    def models_folder(self) -> Path:
        if self.models:
            return Path(self.models).expanduser().absolute()
        return _user_folder("XDG_CACHE_HOME", ".cache") / "models"


NAMES = tuple(name for name in Settings.__struct_fields__ if name != "home")


def _user_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default, "aime")


def home() -> Path:
    if chosen := os.environ.get("AIME_HOME"):
        return Path(chosen).expanduser().absolute()
    return BOX_HOME if BOX_HOME.is_dir() else _user_folder("XDG_DATA_HOME", ".local/share")


def path() -> Path:
    return home() / "config.toml"


def from_variables() -> dict[str, str]:
    return {name: value for name in NAMES if (value := os.environ.get(f"AIME_{name.upper()}"))}


def load() -> Settings:
    saved = _parsed(_saved_text())
    _checked(saved, str(path()))
    return _checked(saved | from_variables(), "an AIME_ variable")


def save(name: str, value: str | None) -> None:
    """Change one setting in the file, or remove it. The owner's comments stay."""
    import tomlkit

    text = _saved_text()
    _parsed(text)
    document = tomlkit.parse(text)
    for key in [key for key in document if key.lower() == name]:
        del document[key]
    if value is not None:
        document[name] = getattr(_checked({name: value}, "not saved"), name)
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    files.write(path(), tomlkit.dumps(document).encode())


def _saved_text() -> str:
    return files.read_text(path()) if path().exists() else ""


def _parsed(text: str) -> dict[str, Any]:
    try:
        return {name.lower(): value for name, value in tomllib.loads(text).items()}
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path()}: {error}") from None


def _checked(values: dict[str, Any], source: str) -> Settings:
    try:
        return msgspec.convert(values | {"home": str(home())}, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"{source}: {str(error).replace('$.', '')}") from None
