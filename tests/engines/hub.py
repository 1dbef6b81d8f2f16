"""A small catalogue, and a hub that serves it."""

from hashlib import sha256

from aime_appliance.engines.catalogue import File, Model, Package, Source


def content(repository):
    return f"weights of {repository} ".encode() * 500


def source(repository, save_as, **more):
    file = File("weights.bin", sha256(content(repository)).hexdigest(), save_as)
    return Source(f"maker/{repository}@abc", 1, (file,), **more)


def model(name, role, *sources, **more):
    sources = (source(name, f"{name}.bin"), *sources)
    return Model(name=name, role=role, engine="", suffix=".bin", sources=sources, **more)


RUNTIME = Package(name="rockchip-runtime", sources=(source("runtime", "library.so"),))
MODELS = (
    model("ears", "parakeet", source("raw-ears", "raw", converter="shout", memory_mb=1), memory_mb=1200),
    model("whisper", "whisper"),
    model("turns", "segmentation", memory_mb=130),
    model("voices", "voice", memory_mb=180),
    model("large-npu", "llm", npu=True, memory_mb=5000),
    model("small-npu", "llm", npu=True, memory_mb=2400),
    model("large", "llm", memory_mb=3300),
    model("small", "llm", memory_mb=1700),
    model("toy", "llm", by_choice=True),
)


class Hub:
    def __init__(self):
        self.statuses = {}  # by repository
        self.wrong = set()
        self.bytes_at_once = None  # before the connection breaks
        self.resumes = True

    def __call__(self, seen):
        repository = seen.path.split("/")[2]
        if status := self.statuses.get(repository):
            return status, b""
        whole = content("another" if repository in self.wrong else repository)
        start = int(seen.headers.get("Range", "=0").partition("=")[2].strip("-")) if self.resumes else 0
        if start >= len(whole):
            return 416, b""
        rest = whole[start:]
        return 206 if start else 200, rest[: self.bytes_at_once], {"Content-Length": len(rest)}
