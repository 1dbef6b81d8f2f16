import io

import docx
import pypdfium2
import pytest

from aime_appliance.errors import BadInput
from aime_appliance.records import Evidence, Gap, Minutes, Todo
from aime_appliance.reports.minutes import render


def minutes(said):
    todo = Todo(
        said, [Evidence(quote=said, speaker="Анна", start=3725.0, end=3730.0)], owner="Анна", due="завтра"
    )
    lists = {"key_points": [], "decisions": [], "todos": [todo], "open_questions": []}
    gaps = [Gap(reason="paused", start=60, end=71.5)]
    return Minutes(
        title=said, language="ru", preset="meeting", overview=said, participants=[said], gaps=gaps, **lists
    )


READERS = {
    "md": lambda content: content.decode().replace("\\", ""),
    "docx": lambda content: "\n".join(p.text for p in docx.Document(io.BytesIO(content)).paragraphs),
    "pdf": lambda content: pypdfium2.PdfDocument(content)[0].get_textpage().get_text_bounded(),
}


@pytest.mark.parametrize("form", READERS)
def test_every_format_says_the_same(form):
    said = "Счёт für <b>**Jörg**</b> {nb}"
    text = READERS[form](render(minutes(said), form))
    assert text.count(said) == 5
    assert all(part in text for part in ("Задачи", "Исполнитель: Анна; Срок: завтра", "1:02:05", "1:00–1:11"))


def test_markup_stays_text_in_markdown():
    report = render(minutes("<img src=x> ![a](b) *c*\n# d"), "md").decode()
    assert report.count(r"\<img src=x\> !\[a\](b) \*c\* \# d") == 5


def test_a_script_that_the_pdf_font_lacks_is_named():
    with pytest.raises(BadInput, match="docx"):
        render(minutes("会议"), "pdf")
