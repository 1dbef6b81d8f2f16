"""The voices that were remembered on purpose, each under its owner's name."""

from msgspec import Struct, convert, to_builtins
from tinydb import where
from tinydb.queries import QueryInstance

from aime_appliance.errors import NotFound
from aime_appliance.library import tables
from aime_appliance.library.items import Library

MOST_SAMPLES = 5  # of one person; the oldest gives way


class Sample(Struct, frozen=True):
    """One person's voice in one meeting. Only prints of the same model can be compared."""

    name: str
    item: int
    model: str
    seconds: float
    vector: list[float]


class Voices:
    def __init__(self, library: Library) -> None:
        self._library = library
        self.path = library.folder / "voices.json"

    def samples(self) -> list[Sample]:
        return [convert(dict(row), Sample) for row in tables.reading(self.path).all()]

    def names(self) -> list[str]:
        return sorted({sample.name for sample in self.samples()}, key=str.casefold)

    def remember(self, sample: Sample) -> None:
        """It replaces a sample of the same speech, which may have had a wrong name."""
        with tables.writing(self.path) as table:
            same_name = _named(sample.name)
            table.remove((where("item") == sample.item) & (same_name | (where("vector") == sample.vector)))
            table.update({"name": sample.name}, same_name)
            table.insert(to_builtins(sample))
            table.remove(doc_ids=[row.doc_id for row in table.search(same_name)[:-MOST_SAMPLES]])

    def rename(self, item: int, old: str, new: str | None) -> None:
        """A name that is put right in the meeting that the voice was taken from. None drops the sample."""
        if self.path.exists():
            with tables.writing(self.path) as table:
                taken = (where("item") == item) & (where("name") == old)
                if new:
                    table.update({"name": new}, taken)
                else:
                    table.remove(taken)

    def forget(self, name: str) -> None:
        self._library.create()
        with tables.writing(self.path) as table:
            if not table.remove(_named(" ".join(name.split()))):
                raise NotFound("no voice is remembered under that name")
            for draft in self.path.parent.glob(f".{self.path.name}.*.draft"):  # of a write that was cut off
                draft.unlink()


def _named(name: str) -> QueryInstance:
    return where("name").test(lambda known: str(known).casefold() == name.casefold())
