"""An item's transcript, minutes and edits in memory, which every change keeps in step."""

from collections.abc import Callable

from msgspec.structs import replace

from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library.edits import Edits, Filed
from aime_appliance.library.item import Item
from aime_appliance.protocol.corrections import passage_key
from aime_appliance.records import Todo, Transcript, speakers_of
from aime_appliance.reports.words import words_in
from aime_appliance.worker.corrections import findings, names

Change = Callable[[str, bool], str]  # of a text, which is also told whether the user wrote it


class Draft:
    def __init__(self, item: Item) -> None:
        self.item = item
        transcript, self.minutes = item.transcript.read(), item.minutes.read()
        if not transcript and not self.minutes:
            raise BadInput(f"item {item.id} has no transcript yet")
        self.passages = transcript.passages if transcript else []
        self.language = transcript.language if transcript else ""
        self.edits = item.edits.read() or Edits()
        self.entries = findings.filed(self.minutes) if self.minutes else []
        self.title = item.status.title or ""
        if self.minutes and self.minutes.title != words_in(self.minutes.language)["title"]:
            self.title = self.minutes.title
        self.overview = self.minutes.overview if self.minutes else ""

    @property
    def translated(self) -> bool:
        return bool(self.minutes and self.minutes.language != self.language)

    def save(self, into: Item) -> None:
        into.edits.write(self.edits)
        into.status_file.write(replace(self.item.status, title=self.title or None))
        if self.language:
            into.transcript.write(Transcript(self.language, self.passages))
        if minutes := self.minutes:
            into.minutes.write(
                replace(
                    findings.refiled(minutes, self.entries),
                    title=self.title or words_in(minutes.language)["title"],
                    overview=self.overview,
                    participants=speakers_of(self.passages),
                )
            )

    def passages_at(self, keys: list[str]) -> list[int]:
        present = [passage_key(passage) for passage in self.passages]
        if not (wanted := set(keys)) <= set(present):
            raise NotFound("that passage has been changed or struck meanwhile")
        return [index for index, key in enumerate(present) if key in wanted]

    def entry_at(self, key: str) -> int:
        for index, entry in enumerate(self.entries):
            if findings.key(entry) == key:
                return index
        raise NotFound("that point of the minutes has been changed or deleted meanwhile")

    def speaker_like(self, name: str) -> str | None:
        known = speakers_of(self.passages)
        return name if name in known else next((s for s in known if s.casefold() == name.casefold()), None)

    def pin(self, name: str | None) -> None:
        """An edit refers to this speaker, so the name must stay with the voice."""
        if name and name in speakers_of(self.passages) and all(n.name != name for n in self.edits.namings):
            self.edits.namings.append(names.naming(name, self.passages))

    def change_findings(self, change: Callable[[Todo], Todo | None]) -> None:
        """In the minutes and in the edits alike. None removes one, and two that become the same are one."""

        def changed(entry: Filed | None) -> Filed | None:
            finding = entry and change(entry.finding)
            return replace(entry, finding=finding) if entry and finding else None

        entries: dict[object, Filed] = {}
        for entry in filter(None, map(changed, self.entries)):
            entries.setdefault((findings.key(entry), entry.finding.owner), entry)
        self.entries = list(entries.values())
        revisions = [replace(r, was=changed(r.was), now=changed(r.now)) for r in self.edits.revisions]
        self.edits.revisions = [revision for revision in revisions if revision.was or revision.now]

    def change_summary(self, title: Change, overview: Change) -> None:
        edits = self.edits
        self.title = title(self.title, edits.title is not None)
        self.overview = overview(self.overview, edits.overview is not None)
        edits.title = None if edits.title is None else self.title or None
        edits.overview = None if edits.overview is None else self.overview
