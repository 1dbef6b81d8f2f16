import io
import time

import docx
import pypdfium2
import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from aime_appliance import exports
from aime_appliance.errors import BadInput
from aime_appliance.records import Evidence, Finding, Gap, Minutes, Origin, Passage, Todo, Transcript
from aime_appliance.reports.minutes import render
from aime_appliance.reports.outline import About

MORNING = time.mktime((2026, 3, 9, 10, 5, 0, 0, 0, -1))


def minutes(said):
    evidence = [Evidence(quote=f"{said} …", speaker="Speaker 2", start=3725.0, end=3730.0)]
    todo = Todo(said, evidence, marked=True, owner="Анна", due="завтра", done=True)
    lists = {"key_points": [], "decisions": [], "todos": [todo], "open_questions": []}
    gaps = [Gap(reason="paused", start=60, end=71.5)]
    return Minutes(
        title=said, language="ru", preset="meeting", overview=said, participants=[said], gaps=gaps, **lists
    )


def shown_markdown(content):
    """As a viewer shows it. Markup that was not escaped goes missing."""
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(content.decode())
    lines = ([c.content for c in token.children if c.type == "text"] for token in tokens if token.children)
    return "\n".join(map("".join, lines))


READERS = {
    "md": shown_markdown,
    "docx": lambda content: "\n".join(p.text for p in docx.Document(io.BytesIO(content)).paragraphs),
    "pdf": lambda content: pypdfium2.PdfDocument(content)[0].get_textpage().get_text_bounded(),
}


@pytest.mark.parametrize("form", READERS)
def test_every_format_says_the_same(form):
    said = "Счёт für <b>**Jörg**</b> {nb}"
    about = About(Origin(kind="recording", name="r", created=MORNING), 4270)
    text = READERS[form](render(replace(minutes(said), models=["qwen"]), form, about))
    assert text.count(said) == 5
    for part in (
        "Протокол встречи · 9 марта 2026 г., 10:05 · 1 ч 11 мин",
        "Исполнитель: Анна · Срок: завтра · выполнено · отмеченный момент",
        "[x]" if form == "md" else "☑",
        "Участник 2, 1:02:05",
        "1:00–1:11: пауза",
        "qwen",
    ):
        assert part in text


@pytest.mark.parametrize(
    "said",
    ["<img src=x> ![a](b) *c* # d", "1.", "2) x", "---", "===", "+ a", "> b", "__a__ `b` ~~c~~ &amp; \\"],
)
def test_markup_stays_text_in_markdown(said):
    plain = shown_markdown(render(minutes("WORDS"), "md"))
    assert shown_markdown(render(minutes(said), "md")) == plain.replace("WORDS", said)


@pytest.mark.parametrize("form", READERS)
def test_control_signs_emoji_and_endless_words_break_no_format(form):
    assert "one two" in READERS[form](render(minutes("one\x00\ntwo 🧑 𝑥 " + "w" * 400), form))


def test_a_document_shows_its_own_headings_and_its_pages():
    found = [Finding("Text", [Evidence(quote="Zitat", speaker=None, page=3, printed_page="128")])]
    report = replace(
        minutes("Titel"),
        language="de",
        preset="article",
        headings={"key_points": "Thesen"},
        key_points=found,
        gaps=[Gap(reason="nicht gelesen", page=4, last_page=9)],
    )
    text = render(report, "md", About(Origin(kind="document", name="a.pdf", created=MORNING))).decode()
    for part in ("## Thesen", "„Zitat“ — S. 3 (gedruckt als 128)", "S. 4–9", "importiert am 9. März 2026"):
        assert part in text
    assert "Entscheidungen" not in text


def test_a_point_that_is_its_own_quote_stands_once():
    row = Finding("Rent\t900", [Evidence(quote="Rent\t900", speaker=None, page=2)])
    text = shown_markdown(render(replace(minutes("x"), language="en", key_points=[row]), "md"))
    assert (text.count("Rent"), "“Rent | 900” — p. 2" in text) == (1, True)


@pytest.mark.parametrize("said", ["会议", "שלום"])
def test_a_script_that_the_pdf_cannot_show_is_named(said):
    with pytest.raises(BadInput, match="docx"):
        render(minutes(said), "pdf")


@pytest.mark.parametrize(
    ("language", "said", "read"),
    [
        ("en", ["Um, we we need it, uh.", "Mm-hmm.", "Soon."], "We need it. Soon."),
        ("de", ["Ähm, wir treffen uns um acht.", "Mhm.", "Gut."], "Wir treffen uns um acht. Gut."),
        ("ru", ["Э-э, мы мы начинаем.", "Угу.", "Да."], "Мы начинаем. Да."),
    ],
)
def test_the_reading_view_has_no_fillers_and_joins_a_turn(language, said, read):
    passages = [Passage(text=text, speaker=who) for text, who in zip(said, "ABA", strict=True)]
    assert exports.reading(Transcript(language, passages)) == [Passage(text=read, speaker="A")]
