"""Settings: defaults, then `config.toml` in the home, then `AIME_*` variables."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from aime_appliance import files
from aime_appliance.errors import BadInput

BOX_HOME = Path("/var/lib/aime")
Count = Annotated[int, Meta(ge=0)]
SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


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


_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings) if field.name != "home"}
NAMES = tuple(_TYPES)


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
    values = {name: _value(name, typed, str(path())) for name, typed in saved().items()}
    values |= {name: _value(name, typed, f"AIME_{name.upper()}") for name, typed in from_variables().items()}
    return Settings(home=str(home()), **values)


def saved() -> dict[str, Any]:
    """What the file says, unchecked."""
    return files.read_toml(path()) if path().exists() else {}


def save(name: str, value: str | None) -> None:
    """Change one setting in the file, or remove it. The owner's comments stay."""
    import tomlkit

    saved()  # refuses a broken file, in the same words as `load`
    document = tomlkit.parse(files.read_text(path()) if path().exists() else "")
    for key in [key for key in document if files.spelled(key) == name]:
        del document[key]
    if value is not None:
        document[name] = _value(name, value, "not saved")
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    files.write(path(), tomlkit.dumps(document).encode())


def known(name: str) -> str:
    if name in NAMES:
        return name
    from difflib import get_close_matches

    alike = get_close_matches(name, NAMES, 1)
    hint = f"did you mean '{alike[0]}'?" if alike else "docs/settings.md lists them"
    raise BadInput(f"there is no setting '{name}': {hint}")


def _value(name: str, typed: object, source: str) -> Any:
    if isinstance(typed, dict):
        raise BadInput(f"{source}: settings stand under no heading: remove [{name}]")
    try:
        return _converted(typed, _TYPES[known(name)])
    except msgspec.ValidationError:
        raise BadInput(f"{source}: {name} must be {_described(_TYPES[name])}") from None
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None


def _converted(typed: object, kind: Any) -> Any:
    word = str(typed).strip().lower()
    if kind is bool:
        typed = SWITCH.get(word, word)
    elif get_origin(kind) is Literal:
        typed = ("on" if SWITCH[word] else "off") if word in SWITCH else word
    return msgspec.convert(typed, kind, strict=False)


def _described(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return f"one of {', '.join(filter(None, get_args(kind)))}"
    if get_origin(kind) is not Annotated:
        return "true or false" if kind is bool else "a text in quotation marks"
    number, bounds = get_args(kind)
    least = f"a whole number from {bounds.ge}" if number is int else f"a number such as 2.5, over {bounds.gt}"
    return least + (f" and up to {bounds.le}" if bounds.le else "")
