import re

import pytest

from aime_appliance.web.rendering import FOLDER
from aime_appliance.web.words import Words, preferred, table


def test_the_labels_are_exactly_those_that_the_views_use():
    views = "".join(path.read_text() for path in (FOLDER / "views").rglob("*.html"))
    assert set(re.findall(r"\bt\('([^']+)'", views)) == set(table("labels"))
    for english, others in table("labels").items():
        assert {text.count("{}") for text in others} == {english.count("{}")}, english


def test_every_translated_message_is_still_one_that_aime_says():
    source = "".join(path.read_text() for path in FOLDER.parent.rglob("*.py"))
    source = re.sub(r'"\s*\n\s*f?"', "", source)
    assert [
        text for text in table("messages") if not all(part.strip() in source for part in text.split("{}"))
    ] == []


def test_a_message_is_translated_clause_by_clause():
    said = "the last recording stopped by itself: nothing was heard for 20 minutes"
    assert Words("ru").message(said) == "последняя запись остановилась сама: тишина длилась 20 мин"
    assert Words("de").message("{0}.wav: the file is empty") == "{0}.wav: die Datei ist leer"
    assert Words("en").message(said) == said


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("uk-UA, RU;q=0.8, en;q=0.5", "ru"),
        ("en;q=0.2,ru", "ru"),
        ("fr,de;q=0", "en"),
        ("ru;q=x,,;", "ru"),
        ("*", "en"),
        ("", "en"),
    ],
)
def test_the_language_is_the_browsers_first_that_aime_has(header, language):
    assert preferred(header) == language
