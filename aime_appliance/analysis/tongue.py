"""What code knows about a language: its empty words, stems, numbers and cues."""

import re
from functools import cache, lru_cache
from importlib.resources import files

import msgspec
import number_parser
import snowballstemmer
from text_to_num import alpha2digit

KNOWN = ("en", "de", "ru")
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_NUMBER = re.compile(r"\d{1,3}(?:[., \u00a0]\d{3})+(?!\d)|\d+(?:[.,]\d+)?")
_REPEATED = re.compile(r"(?<![\w'])([^\W\d][\w']*(?: [^\W\d][\w']*){0,2})(?: \1(?![\w']))+")
_SCALED = re.compile(r"\b(\d{1,3}(?:[.,]\d{1,2})?) (1(?:000){1,4})\b")  # 50 million
_PRICE = re.compile(
    r"\b(\d{1,2})( (?i:euro|dollar|pound)s?)? (?:([1-9]\d)(?= ?(?i:euro|dollar|pound|max)|[.,]?$)|and a half)"
)
_SPELT_OUT = ("en", "de", "fr", "es", "it", "nl", "pt")
_STEM_LETTERS = 6
NAMES = {
    "ar": "Arabic", "bg": "Bulgarian", "cs": "Czech", "da": "Danish", "el": "Greek", "es": "Spanish",
    "et": "Estonian", "fi": "Finnish", "fr": "French", "he": "Hebrew", "hi": "Hindi", "hr": "Croatian",
    "hu": "Hungarian", "it": "Italian", "ja": "Japanese", "ko": "Korean", "lt": "Lithuanian", "lv": "Latvian",
    "mt": "Maltese", "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "sk": "Slovak", "sl": "Slovenian", "sv": "Swedish", "tr": "Turkish", "uk": "Ukrainian", "zh": "Chinese",
}  # fmt: skip


class _Knowledge(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    empty: str = ""
    wording: str = ""
    generic: str = ""
    calendar: str = ""
    measures: str = ""
    signs: dict[str, str] = {}
    trial: str = ""
    month: str = ""
    opposites: list[str] = []
    rewrites: dict[str, dict[str, str]] = {}
    phrases: dict[str, str] = {}
    cues: dict[str, str] = {}


def folded(text: str) -> str:
    """Of the same length, so that a match's position holds in the original."""
    return text.replace("İ", "i").lower().replace("’", "'").replace("ё", "е")


class Tongue:
    """For a language without a file there are no cues, and the model's judgement stands."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.has_cues = code in KNOWN
        self.unspaced = code in ("zh", "ja", "th")
        if self.has_cues:
            known = msgspec.yaml.decode(
                (files(__package__) / f"tongues/{code}.yaml").read_bytes(), type=_Knowledge
            )
        else:
            known = _Knowledge(NAMES.get(code, f"the language with the ISO code '{code}'"))
        self.name = known.name
        self.empty = frozenset(known.empty.split())
        stemmer = known.name.split()[0].lower()
        self._stemmer = stemmer if stemmer in snowballstemmer.algorithms() else None
        self.wording = self.stems(known.wording)
        self.harmless = self.wording | self.stems(known.generic)
        self.wording_roots = frozenset(map(self.root, f"{known.wording} {known.generic}".split()))
        self.calendar = frozenset(map(self.root, known.calendar.split()))
        self.exact = self.calendar | frozenset(map(self.root, known.measures.split()))
        self.signs = {ord(sign): f" {word} " for sign, word in known.signs.items()}
        self.calendar_stems = self.stems(known.calendar)
        self.trial = self.stems(known.trial)
        self._rewrites = known.rewrites
        self.phrases = known.phrases
        self.opposites = [
            [frozenset(map(self.root, side.split())) for side in pair.split("/")] for pair in known.opposites
        ]
        self.patterns = {
            name: pattern.replace("\n", "").replace("MONTH", f"(?:{known.month})")
            for name, pattern in known.cues.items()
        }
        self._cues = {
            name: re.compile(rf"(?:(?<!\w)|(?=\W))(?:{p})(?:(?!\w)|(?<=\W))")
            for name, p in self.patterns.items()
        }

    def cue(self, name: str, text: str) -> re.Match[str] | None:
        return self._cues[name].search(folded(text)) if name in self._cues else None

    def cues(self, name: str, text: str) -> list[re.Match[str]]:
        return list(self._cues[name].finditer(folded(text))) if name in self._cues else []

    def without_fillers(self, text: str) -> str:
        if filler := self.patterns.get("filler"):
            text = re.sub(
                rf"(?<![\w-])(?!(?<=\d )mm\b)(?:{filler})(?![\w-])[,.]?", "", text, flags=re.IGNORECASE
            )
        return _REPEATED.sub(r"\1", " ".join(text.split()))

    def without_crutches(self, text: str) -> str:
        """Also without "you know" and broken-off words."""
        if crutch := self.patterns.get("crutch"):
            text = re.sub(rf"(?<![\w'’-])(?:{crutch})(?![\w'’-]),?", "", text, flags=re.IGNORECASE)
        if broken_off := self.patterns.get("broken_off"):
            text = re.sub(rf"(?<!\S)(?:{broken_off})(?= )", "", text)
        return _REPEATED.sub(r"\1", re.sub(r",? +(?=[,.?!](?!\w))", "", " ".join(text.split()))).lstrip(", ")

    def recast(self, form: str, text: str) -> str:
        for pattern, replacement in self._rewrites.get(form, {}).items():
            text = re.sub(pattern, replacement, text)
        return text

    def without_afterthought(self, text: str) -> str:
        """What a model tacks on as a reason or an effect is mostly its own idea."""
        asides = (text[: found.start()] for found in self.cues("afterthought", text))
        kept = (start for start in asides if len(start.split()) > 5 and not self.numbers(text[len(start) :]))
        return next((f"{start}." for start in kept), text)

    def root(self, word: str) -> str:
        """The word without its inflection."""
        return _root(self._stemmer, folded(word).partition("'")[0] if self.code == "en" else folded(word))

    def stem(self, word: str) -> str:
        """Looser than the root, so that related words meet."""
        return self.root(word)[:_STEM_LETTERS]

    def is_content(self, word: str) -> bool:
        return (folded(word) not in self.empty or word == "May") and len(word) > (1 if self.has_cues else 3)

    def stems(self, text: str) -> frozenset[str]:
        """Of the words that carry meaning. Scripts without spaces count by character."""
        if self.unspaced:
            return frozenset(filter(str.isalpha, text))
        return frozenset(self.stem(word) for word in WORD.findall(text) if self.is_content(word))

    @lru_cache(maxsize=4096)  # noqa: B019 (there is one for each language, and it stays)
    def terms(self, text: str) -> frozenset[str]:
        """What two texts are compared by: stems and numbers."""
        return self.stems(text) | self.numbers(text, lone_ones=False)

    def numbers(self, text: str, lone_ones: bool = True) -> frozenset[str]:
        """In digits, however they were written. A lone "one" is often no number at all."""
        spelt = self._in_digits(text, lone_ones)
        return frozenset(map(_plain_number, _NUMBER.findall(f"{text}; {spelt}" if lone_ones else spelt)))

    def sequence(self, text: str) -> list[str]:
        """The terms, in their order."""
        found = re.findall(
            f"{_NUMBER.pattern}|{WORD.pattern}", self._in_digits(text, False).translate(self.signs)
        )
        kept = (word for word in found if word[0].isdigit() or self.is_content(word))
        return [_plain_number(word) if word[0].isdigit() else self.stem(word) for word in kept]

    def _in_digits(self, text: str, lone_ones: bool) -> str:
        if self.code in _SPELT_OUT:
            text = alpha2digit(text, self.code, 0 if lone_ones else 2)
        elif self.code == "ru":
            text = number_parser.parse(text, language="ru")
        text = _SCALED.sub(lambda found: str(round(float(found[1].replace(",", ".")) * int(found[2]))), text)
        return _PRICE.sub(lambda found: f"{found[1]}.{found[3] or 5}{found[2] or ''}", text)


def _plain_number(number: str) -> str:
    if re.fullmatch(r"[1-9]\d{0,2}(?:\D\d{3})+", number):
        return re.sub(r"\D", "", number)
    whole, _, fraction = number.replace(",", ".").partition(".")
    return f"{whole.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip(".")


@lru_cache(maxsize=50_000)
def _root(algorithm: str | None, word: str) -> str:
    return str(snowballstemmer.stemmer(algorithm).stemWord(word)) if algorithm else word[:_STEM_LETTERS]


@cache
def tongue(code: str) -> Tongue:
    return Tongue(code)


def tongue_of(text: str, likely: str) -> Tongue:
    """The language of a part of a meeting, which need not be that of the whole."""
    words = WORD.findall(folded(text))
    hits = {code: sum(word in tongue(code).empty for word in words) for code in KNOWN}
    best = max(hits, key=lambda code: (hits[code], code == likely))
    enough = hits[best] >= len(words) * (0.15 if likely in KNOWN else 0.45)
    return tongue(best if enough and hits[best] > 2 * hits.get(likely, 0) else likely)
