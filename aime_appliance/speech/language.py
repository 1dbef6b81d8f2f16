"""Languages by their ISO 639-1 codes: of a text, of what a user typed, and of the recognisers."""

import threading
from functools import cache
from typing import TYPE_CHECKING

from aime_appliance.errors import BadInput

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_NAMES = """
    af:afrikaans am:amharic ar:arabic as:assamese az:azerbaijani ba:bashkir be:belarusian bg:bulgarian
    bn:bengali bo:tibetan br:breton bs:bosnian ca:catalan cs:czech cy:welsh da:danish de:german de:deutsch
    el:greek en:english es:spanish et:estonian eu:basque fa:persian fi:finnish fo:faroese fr:french
    gl:galician gu:gujarati ha:hausa haw:hawaiian he:hebrew hi:hindi hr:croatian ht:haitian hu:hungarian
    hy:armenian id:indonesian is:icelandic it:italian ja:japanese jw:javanese ka:georgian kk:kazakh km:khmer
    kn:kannada ko:korean la:latin lb:luxembourgish ln:lingala lo:lao lt:lithuanian lv:latvian mg:malagasy
    mi:maori mk:macedonian ml:malayalam mn:mongolian mr:marathi ms:malay mt:maltese my:burmese ne:nepali
    nl:dutch nn:nynorsk no:norwegian no:nb oc:occitan pa:punjabi pl:polish ps:pashto pt:portuguese
    ro:romanian ru:russian ru:русский sa:sanskrit sd:sindhi si:sinhala sk:slovak sl:slovenian sn:shona
    so:somali sq:albanian sr:serbian su:sundanese sv:swedish sw:swahili ta:tamil te:telugu tg:tajik th:thai
    tk:turkmen tl:tagalog tr:turkish tt:tatar uk:ukrainian ur:urdu uz:uzbek vi:vietnamese yi:yiddish
    yo:yoruba zh:chinese
"""
CODES = {name: entry.partition(":")[0] for entry in _NAMES.split() for name in entry.split(":")}
WHISPER = frozenset(CODES.values())
PARAKEET = frozenset({
    "bg", "cs", "da", "de", "el", "en", "es", "et", "fi", "fr", "hr", "hu", "it",
    "lt", "lv", "mt", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "uk",
})  # fmt: skip
NOT_LATIN = frozenset({"bg", "el", "ru", "uk"})  # among those of Parakeet
ENOUGH_CHARACTERS = 20_000
_loading = threading.Lock()  # or each thread that comes meanwhile would load an identifier of its own


def code(name: str) -> str:
    """The code for "de", "DE", "de-AT", "de_DE.UTF-8" or "German"."""
    if found := CODES.get(name.strip().lower().replace("_", "-").partition("-")[0]):
        return found
    raise BadInput(f"unknown language '{name}': give a code such as en, de or ru")


def detect(text: str) -> str:
    """The main language of a text; English if there is nothing to go by."""
    if not any(map(str.isalpha, text)):
        return "en"
    sample = " ".join(text.split()[:: len(text) // ENOUGH_CHARACTERS + 1])
    odds = probabilities(sample)
    return max(odds, key=odds.__getitem__)


def probabilities(text: str) -> dict[str, float]:
    with _loading:
        identifier = _identifier()
    return dict(identifier.rank(text))


def unload() -> None:
    """Give back the 90 MB of the identifier. It loads again when it is next needed."""
    _identifier.cache_clear()


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(WHISPER.intersection(identifier.labels))
    return identifier
