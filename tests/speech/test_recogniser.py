"""Which recogniser is believed, with scripted answers."""

import pytest

from aime_appliance.errors import BadInput, ModelFailed, ModelMissing
from aime_appliance.protocol.speech import IdentifyLanguage, Languages, Recognise, Recognition, Word
from aime_appliance.speech import language
from aime_appliance.speech.recogniser import Recogniser
from aime_appliance.speech.sentences import sentences
from aime_appliance.speech.sound import Span
from tests.speech.sounds import tone

SAID = {
    "en": "We have to finish the report by Friday and then send it to the bank.",
    "de": "Wir müssen den Bericht bis Freitag fertig haben und ihn dann verschicken.",
    "ru": "Мы должны закончить отчёт до пятницы и отправить его в банк.",
    "ja": "金曜日までに報告書を仕上げて、銀行に送らなければなりません。",
}


def words(text, confidence=1.0):
    return [Word(f" {word}", 0.3 * at, 0.3 * (at + 1), confidence) for at, word in enumerate(text.split())]


def hear(meeting, parakeet, whisper_hears, pinned=None, seconds=None, notices=None, repeats=1, sure=1.0):
    """The text of one piece. `parakeet` lists its answers; Whisper writes only the language's name."""
    answers = iter(parakeet)

    def ask(request):
        if isinstance(request, Recognise):
            return Recognition(next(answers), "parakeet")
        if isinstance(whisper_hears, Exception):
            raise whisper_hears
        if isinstance(request, IdentifyLanguage):
            return Languages(whisper_hears, "whisper")
        return Recognition(words(f"whisper:{request.language} " * repeats, sure), "whisper")

    recogniser = Recogniser(ask, pinned, False, ([] if notices is None else notices).append)
    if meeting:
        recogniser.learn(SAID[meeting])
    piece = Span(0, seconds or 0.3 * len(parakeet[0]))
    return "".join(word.text for word in recogniser.recognise(tone(piece.end), piece, [piece], 0)).strip()


NOT_ASKED = AssertionError("Whisper was asked")


@pytest.mark.parametrize(
    ("meeting", "text", "confidence"),
    [
        ("en", "Mm-hmm.", 0.3),
        ("en", "I think that is it.", 0.5),
        ("de", "Okay.", 0.5),
        ("ru", "Да.", 0.5),
        ("de", "Wir haben das Meeting gecancelt.", 0.7),
        ("de", SAID["ru"], 0.95),
        ("ru", SAID["en"], 0.95),
        (None, SAID["de"], 0.95),
    ],
)
def test_fitting_or_clear_words_cost_no_second_opinion(meeting, text, confidence):
    assert hear(meeting, [words(text, confidence)], NOT_ASKED) == text


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize(
    ("main", "text"), [("ru", "No."), ("ru", "Come here show."), ("de", "Yeah."), ("en", "Угу.")]
)
def test_a_short_remark_that_drifted_is_redone_in_the_main_language(main, text, pinned):
    heard = {"nl": 0.5, "en": 0.3, main: 0.2}
    assert hear(None if pinned else main, [words(text)], heard, main if pinned else None) == f"whisper:{main}"


def test_the_first_clear_words_already_set_the_language():
    recogniser = Recogniser(None, None, False, None)
    recogniser.learn("Okay.")
    assert recogniser.main is None
    recogniser.learn("Das ist gut so.")
    assert recogniser.main == "de"


def test_more_words_than_can_be_said_are_not_believed():
    assert hear("ru", [words("What fact?")], {"ru": 1}, repeats=20) == ""


def test_an_unclear_sentence_is_not_replaced_by_a_wilder_guess():
    unclear, heard = [words(SAID["ru"], 0.4)], {"nn": 0.5, "ru": 0.3, "de": 0.2}
    assert hear("de", unclear, heard, sure=0.25) == SAID["ru"]
    assert hear("de", unclear, heard, sure=0.7) == "whisper:de"


def test_a_real_turn_in_another_language_stays_even_if_one_is_pinned():
    assert hear("de", [words(SAID["en"], 0.7)], {"en": 0.998, "de": 0.002}, pinned="de") == SAID["en"]


@pytest.mark.parametrize("meeting", [None, "en", "ja"])
def test_a_language_that_parakeet_lacks_goes_to_whisper(meeting):
    assert (
        hear(meeting, [words("Kin you be made any how in the end", 0.4)], {"ja": 0.999, "en": 0.001})
        == "whisper:ja"
    )


def test_sound_without_words_stays_without():
    assert hear("en", [[]], {"en": 0.6, "nn": 0.3, "ja": 0.1}, seconds=5) == ""


@pytest.mark.parametrize("error", [ModelMissing("not installed"), ModelFailed("it crashed")])
def test_without_whisper_parakeets_text_is_kept(error):
    notices = []
    assert hear("ru", [words("Yeah.")], error, notices=notices) == "Yeah."
    assert str(error) in notices[0]


def test_a_skipped_sentence_is_heard_on_a_second_try():
    answers = [words("We start."), words("It is late.")]
    assert hear("en", answers, NOT_ASKED, seconds=3) == "We start. It is late."


def test_a_phrase_made_up_over_crosstalk_is_dropped():
    heard = words(SAID["en"])
    made_up = [Word(word.text, heard[-1].end, heard[-1].end, 0.2) for word in words("that's a good thing")]
    assert hear("en", [heard + made_up], NOT_ASKED, seconds=heard[-1].end) == SAID["en"]


@pytest.mark.parametrize(
    "expected",
    [
        ["Wir öffnen am 20. Mai.", "Dr. Weber kommt auch!", "Gut?"],
        ["So do I.", "The answer is 42.", "It is OK.", "Ask J. Smith, e.g. on Monday."],
        ["Да.", "Это т. е. важно."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    whole = Span(0, 10)
    assert [found.text for found in sentences(words(" ".join(expected)), [[whole]], whole)] == expected


def test_an_interjection_does_not_break_a_sentence_but_a_new_speaker_does():
    voices = [[Span(0, 2.4)], [Span(0.6, 1.0), Span(2.4, 3.6)]]
    found = sentences(words("I think that we should open in May no not in May"), voices, Span(0, 4))
    assert [(part.text, part.voice) for part in found] == [
        ("I think that we should open in May", 0),
        ("no not in May", 1),
    ]


@pytest.mark.parametrize("code", SAID)
def test_the_language_of_a_text(code):
    assert language.detect(SAID[code]) == language.detect(f"{SAID[code]} " * 3000) == code


def test_the_main_language_is_not_that_of_the_greeting():
    assert language.detect(f"{SAID['en']} " * 300 + f"{SAID['de']} " * 900) == "de"


@pytest.mark.parametrize("name", ["de", " DE ", "de-AT", "de_DE.UTF-8", "German", "Deutsch"])
def test_a_language_as_people_type_it(name):
    assert language.code(name) == "de"


def test_an_unknown_language_is_named():
    with pytest.raises(BadInput, match="unknown language 'elvish'"):
        language.code("elvish")
