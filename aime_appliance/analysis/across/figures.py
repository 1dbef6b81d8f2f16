"""What kind of figure a question asks for. Its answer seldom has the words that ask, such as "how long"."""

import re
from typing import NamedTuple

_NUMBER = (
    r"\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|hundred|thousand|half"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|\w+(?:zehn|[zß]ig|hundert|tausend)|halbe\w?"
    r"|дв[аеу]х?|тр[иеё]х?|четыр[её]х?|(?:пят|шест|сем|восем|девят|десят|\w+дцат)[ьи]|сорока?|сто|тысяч\w*"
)
_LENGTH = (
    rf"(?:{_NUMBER}|one|eine?[mnr]?|од(?:ин|н\w+))[ -](?:\w+ )?"
    r"(?:(?:second|minute|hour|day|week|month|year)s?"
    r"|(?:sekunde|minute|stunde|woche)n?|(?:tag|monat|jahr)(?:e[ns]?)?"
    r"|(?:секунд|минут|час|недел|месяц|год)\w{0,2}|день|дн(?:я|ей)|лет)"
)
_DAY = (
    r"january|february|march|april|(?-i:May)(?! (?:i|we)\b)|of may|june|july|august"
    r"|(?:septem|octo|novem|decem)ber"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|tomorrow|januar|februar|märz|mai|ju[nl]i|(?:okto|dezem)ber"
    r"|(?:mon|diens|donners|frei|sams|sonn)tags?|mittwochs?|(?:январ|феврал|апрел|июн|июл|\w+[ят]бр)[ьяе]|ма[йяе]"
    r"|(?:март|август|понедельник|вторник|четверг)\w?|(?:сред|пятниц|суббот|воскресень)[аеуыя]|завтра"
    r"|(?:19|20)\d\d|\d\d?:\d\d"
)


class _Kind(NamedTuple):
    asks: str
    figure: str
    idle: str = "(?!)"  # further words of such a question that name no subject
    names_a_subject: bool = False  # the asking word, as "cost" does


_KINDS = (
    _Kind(
        r"how long|wie ?lange?|как долго|сколько (?:времени|длит\w+)", _LENGTH, r"last|take|dauer[nt]|длит\w+"
    ),
    _Kind(r"(?:^|(?<=and )|(?<=by )|(?<=until ))when|wann|когда", f"{_DAY}|{_LENGTH}"),
    _Kind(r"deadlines?|dates|frist(?:en)?|сроки?", f"{_DAY}|{_LENGTH}", names_a_subject=True),
    _Kind(
        r"costs?|prices?|koste[nt]|preise?|стои(?:т|мость)|цен[аы]",
        r"[$€£₽]|(?:euro|dollar|pound|cent)s?|евро|рубл\w+|доллар\w*",
        names_a_subject=True,
    ),
    _Kind(
        r"how (?:many|much|often|high|big|large|old)|wie ?(?:viele?|oft|hoch|groß|alt)|сколько|как часто",
        _NUMBER,
    ),
)


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:(?<!\w)|(?=\W))(?:{pattern})(?:(?!\w)|(?<=\W))", re.IGNORECASE)


class Question(NamedTuple):
    subject: str  # without the words that only ask
    figure: re.Pattern[str] | None

    def is_met_by(self, text: str) -> bool:
        return bool(self.figure and self.figure.search(text))


def parsed(question: str) -> Question:
    """The first kind that fits counts: "how much does it cost" asks for money."""
    subject, figures = question.strip(), []
    for kind in _KINDS:
        if _whole(kind.asks).search(subject):
            figures.append(_whole(kind.figure))
            subject = subject if kind.names_a_subject else _whole(f"{kind.asks}|{kind.idle}").sub("", subject)
    return Question(subject, next(iter(figures), None))
