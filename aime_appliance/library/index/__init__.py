"""The one search index. The folders are the truth: it follows them, and can always be thrown away."""

from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library.index import facts, search, words
from aime_appliance.library.index.store import Residue, Store
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol.knowledge import Fact, Hit, Statistics

MAX_WORDS = 32
MAX_LIMIT = 100_000


class Index:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._store = Store(library)

    def update(self, item: Item, *, scrub: bool = True) -> None:
        """Scrubbing rewrites the file if words were removed. Do without where the folder keeps them too."""
        self._store.write(item.id, Residue.SECRET if scrub else Residue.HARMLESS)

    def forget(self, number: int) -> None:
        """To be called once the item's folder is gone."""
        self._store.write(number, Residue.SECRET)

    def search(self, typed: str, *, item: int | None = None, limit: int = 30) -> list[Hit]:
        """Where all the words stand: the newest items first, with a few hits each unless one is named."""
        self._check(typed, item, limit)
        if not typed.strip():
            raise BadInput("give a word to search for")
        return self._store.read(lambda db: search.hits(db, typed, item, limit))

    def related(self, typed: list[str], *, item: int | None = None, limit: int = 30) -> list[tuple[int, int]]:
        """The passages with the most and the rarest of the words: each as its item and its position."""
        self._check("", item, limit)
        return self._store.read(lambda db: search.related(db, " ".join(typed[:MAX_WORDS]), item, limit))

    def languages(self, item: int | None = None) -> list[str]:
        """Those that are spoken in the items, the most frequent first."""
        self._check("", item, 1)
        return self._store.read(lambda db: search.spoken(db, item))

    def facts(
        self,
        typed: str = "",
        *,
        item: int | None = None,
        tags: tuple[str, ...] = (),
        verdict: str | None = None,
        limit: int = 50,
    ) -> list[Fact]:
        """The newest items first. Each word may be the beginning of one."""
        self._check(typed, item, limit)
        chosen = facts.Filter.of(typed, item, tags, verdict)
        return self._store.read(lambda db: facts.matching(db, chosen, limit))

    def fact(self, name: str) -> Fact:
        name = name.strip().lower()
        if found := self._store.read(lambda db: facts.named(db, name)):
            return found
        raise NotFound(f"there is no fact {name[:40]!r}: 'aime facts' lists them with their ids")

    def statistics(self) -> Statistics:
        return self._store.read(facts.statistics)

    def todos(
        self, *, owner: str | None = None, item: int | None = None, done: bool = False, limit: int = MAX_LIMIT
    ) -> list[Fact]:
        """The open ones, and with `done` those that are ticked off too."""
        self._check(owner or "", item, limit)
        chosen = facts.Filter(item=item, tags=("todo" if done else "open",), owner=owner or "")
        return self._store.read(lambda db: facts.matching(db, chosen, limit))

    def _check(self, typed: str, item: int | None, limit: int) -> None:
        if len(typed) > 40 * MAX_WORDS or len(words.WORD.findall(typed)) > MAX_WORDS:
            raise BadInput(f"a search takes {MAX_WORDS} words at most")
        if not 1 <= limit <= MAX_LIMIT:
            raise BadInput(f"the limit must be between 1 and {MAX_LIMIT}")
        if item is not None:
            self._library[item]
