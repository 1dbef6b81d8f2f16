"""Finished items for the tests, written straight into a library."""

from aime_appliance.records import Evidence, Finding, Minutes, Origin, Passage, Status, Todo, Transcript


def transcript(lines, language="en"):
    """A line is "Speaker: words", or words alone."""
    parts = (line.partition(": ") if ": " in line[:12] else (None, "", line) for line in lines)
    return Transcript(language, [Passage(text=t, speaker=s, line=n) for n, (s, _, t) in enumerate(parts, 1)])


def add(library, *lines, language="en", title="Meeting", decisions=(), todos=()):
    """Findings are quoted from the passage that holds their text. A to-do is (text, owner, done)."""
    item = library.add(Origin(kind="transcript", name="notes.txt", created=0))
    spoken = transcript(lines, language)

    def evidence(text):
        return [
            Evidence(quote=p.text, speaker=p.speaker, line=p.line) for p in spoken.passages if text in p.text
        ]

    item.source.write_text("".join(f"{line}\n" for line in lines))
    item.transcript.write(spoken)
    item.minutes.write(
        Minutes(
            id=item.id,
            title=title,
            language=language,
            preset="meeting",
            overview="",
            participants=[],
            key_points=[],
            decisions=[Finding(text, evidence(text)) for text in decisions],
            todos=[Todo(text, evidence(text), owner=owner, done=done) for text, owner, done in todos],
            open_questions=[],
            gaps=[],
        )
    )
    item.status_file.write(Status(state="done", title=title))
    return item


def files_holding(folder, word):
    return [
        path for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes().lower()
    ]
