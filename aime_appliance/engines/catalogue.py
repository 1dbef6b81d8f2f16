"""Which models there are (catalogue.toml), which are installed, and where."""

import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct

from aime_appliance.config import Settings
from aime_appliance.errors import NotFound
from aime_appliance.protocol.models import Role

LAN_SERVER = "aime_appliance.engines.lan:LanServer"
LLAMA_CPP = "aime_appliance.engines.llama_cpp:LlamaCpp"
RKLLM = "aime_appliance.engines.rkllm:Rkllm"
TESSERACT = "aime_appliance.engines.tesseract:Tesseract"
VISION_SERVER = "aime_appliance.engines.vision_server:VisionServer"
VOICE = "aime_appliance.engines.voice:Voice"
MEETING_ROLES: tuple[Role, ...] = ("parakeet", "segmentation", "voice")  # they stay loaded beside the LLM
WORKING_MEMORY_MB = 700  # what an LLM needs beside its weights


class File(Struct, frozen=True, forbid_unknown_fields=True):
    path: str  # within the repository, or a whole URL
    sha256: str = ""  # small files are pinned by the revision alone
    save_as: str = ""
    repository: str = ""  # if it is not its source's

    @property
    def name(self) -> str:
        return self.save_as or Path(self.path).name


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """Ready-made files or, with a converter, the publisher's weights."""

    repository: str  # owner/name@revision
    size_mb: int
    files: tuple[File, ...] = ()
    converter: str = ""
    options: tuple[str, ...] = ()
    memory_mb: int = 0  # to convert it


class Package(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One folder in the models' folder."""

    name: str
    licence: str = ""
    size_mb: int = 0
    sources: tuple[Source, ...] = ()


class Model(Package, frozen=True, kw_only=True):
    role: Role
    engine: str
    npu: bool = False
    memory_mb: int = 0
    by_choice: bool = False  # used only when the `llm` setting names it
    suffix: str = ""  # of the file that the engine loads; without one, it takes the folder
    own_file: str = ""  # named by a setting, and not in the catalogue


class Catalogue(Struct, frozen=True):
    runtime: Package
    models: tuple[Model, ...]


_catalogue = msgspec.convert(tomllib.loads(Path(__file__).with_suffix(".toml").read_text()), Catalogue)
MODELS = _catalogue.models
RUNTIME = _catalogue.runtime


def packages() -> list[Package]:
    return [*MODELS, RUNTIME]


def named(name: str) -> Package:
    for package in packages():
        if package.name == name.strip().lower():
            return package
    raise NotFound(f"there is no model called {name}; `aime models` lists them")


def folder(package: Package, settings: Settings) -> Path:
    return settings.models_folder / package.name


def location(model: Model, settings: Settings) -> Path:
    """What the model's engine is given to load."""
    if model.own_file:
        return Path(model.own_file)
    home = folder(model, settings)
    return home / f"{model.name}{model.suffix}" if model.suffix else home


def is_installed(package: Package, settings: Settings) -> bool:
    if not isinstance(package, Model):
        return folder(package, settings).exists()
    return package.engine in (LAN_SERVER, VISION_SERVER, TESSERACT) or location(package, settings).exists()


def candidates(role: Role, settings: Settings) -> list[Model]:
    """The models that the settings allow for a role, best first."""
    if role == "voice" and settings.voice_model:
        return [_own(settings.voice_model, role, VOICE, extra_mb=150)]
    if role == "ocr":  # it comes from Debian, and says itself what is missing
        return [Model(name="tesseract", role=role, engine=TESSERACT, memory_mb=350)]
    if role == "vision" and settings.vision_url:
        return [Model(name="vision-server", role=role, engine=VISION_SERVER)]
    if role != "llm" or not (settings.llm_url or settings.llm):
        return [model for model in MODELS if model.role == role and not model.by_choice]
    if settings.llm_url:
        return [Model(name="lan-server", role=role, engine=LAN_SERVER)]
    if engine := {".gguf": LLAMA_CPP, ".rkllm": RKLLM}.get(Path(settings.llm).suffix.lower()):
        return [_own(settings.llm, role, engine, WORKING_MEMORY_MB)]
    family = settings.llm.strip().lower().removesuffix("-npu")
    if chosen := [m for m in MODELS if m.role == role and m.name.removesuffix("-npu") == family]:
        return chosen
    raise NotFound(f"the llm setting, {settings.llm}, is neither an LLM in `aime models` nor a .gguf file")


def installed(role: Role, settings: Settings) -> list[Model]:
    return [model for model in candidates(role, settings) if is_installed(model, settings)]


def _own(file: str, role: Role, engine: str, extra_mb: int) -> Model:
    path = Path(file).expanduser().absolute()
    size_mb = path.stat().st_size // 10**6 if path.exists() else 0
    return Model(
        name=path.stem,
        role=role,
        engine=engine,
        npu=engine == RKLLM,
        size_mb=size_mb,
        memory_mb=size_mb + extra_mb,
        own_file=str(path),
    )
