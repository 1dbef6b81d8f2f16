"""The words of a page: joined across line ends, and told from a garbled text layer."""

import re
import unicodedata

from aime_appliance.sources.pdf.layout import Block
from aime_appliance.sources.pdf.pages import Paragraph

_ODD = re.compile(r"[\x00-\x08\x0b-\x1f\u00ad\u200b\ufeff\ufb00-\ufb06\ud800-\udfff]")
_PLAIN = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ligatures
    **dict.fromkeys([*range(9), *range(0x0E, 0x1C), 0xAD, 0x200B, 0xFEFF], ""),
}
_BULLET = re.compile(r"^[•◦▪■●○‣\uf000-\uf8ff]\s*")
_HYPHENS = "-\u2010\u00ad"
_LINKS = frozenset({"und", "oder", "bzw", "sowie", "bis", "and", "or", "и", "или"})  # "Ein- und Ausgang"
_LAST_WORD, _FIRST_WORD = re.compile(r"[\w-]*$"), re.compile(r"\w*")
_UNREADABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_ALPHABETS = [
    (re.compile("[^a-z]+"), "eatinorsl"),  # these make up over half of any language's text
    (re.compile("[^а-я]+"), "оеаинтсрв"),
]
_ACCENTED = re.compile("[à-ÿ]")
_SIGNS = re.compile(r"[!\"#$%&'()*+;<=>?@\[\\\]^`{}~]")
SAMPLE_CHARACTERS = 600


def paragraphs(blocks: list[Block], page_text: str, page_height: float) -> list[Paragraph]:
    scale = 1000 / page_height
    return [
        Paragraph(text, int(block.top * scale), int(block.bottom * scale))
        for block in blocks
        if (text := _text_of(block, page_text))
    ]


def _text_of(block: Block, page_text: str) -> str:
    """Tabs part a table row's cells."""
    cells = []
    for lines in block.cells:
        text = ""
        for line in lines:
            following = line[0].text if len(line) == 1 else " ".join([run.text for run in line])
            if text[-1:] in _HYPHENS:
                text = _across_hyphen(text, following, page_text) if text else following
            else:
                text = f"{text} {following}"
        cells.append(text if text.isascii() and text.isprintable() and "  " not in text else _cleaned(text))
    return _BULLET.sub("", "\t".join(cells)).strip()


def _across_hyphen(text: str, following: str, page_text: str) -> str:
    """A hyphen at a line's end goes, unless it belongs to the word."""
    head = _LAST_WORD.findall(text[-40:-1])[0]
    tail = _FIRST_WORD.findall(following[:40])[0]
    if text[-1] == "\u00ad":
        return text[:-1] + following
    if text[-2:-1] in ("", " ") or tail in _LINKS:
        return f"{text} {following}"
    same_case = (head[-1:].islower() and tail[:1].islower()) or (len(head) > 3 and (head + tail).isupper())
    if not same_case or len(head) < 2 or not head.isalpha():
        return text + following
    # The line's end itself is one place where the text layer may have the word with its hyphen.
    return (text if page_text.count(f"{head}-{tail}") > 1 else text[:-1]) + following


def _cleaned(text: str) -> str:
    if _ODD.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_PLAIN)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def is_unreadable(text: str) -> bool:
    """Whether much of it is no letter at all, or is Cyrillic that was taken for Western letters."""
    sample = _sample(text)
    inked = len(sample) - sample.count(" ")
    return len(_UNREADABLE.findall(sample)) > 0.3 * inked or len(_ACCENTED.findall(sample)) > 0.5 * inked


def is_garbled(text: str) -> bool:
    """Whether it is unlike any language, as when a font's codes do not say which letters it shows."""
    sample = _sample(text)
    inked = len(sample) - sample.count(" ")
    if len(_UNREADABLE.findall(sample)) > 0.1 * inked:
        return True
    for others, common in _ALPHABETS:
        letters = others.sub("", sample)
        if len(letters) > max(40, inked / 3):
            return sum(map(letters.count, common)) < 0.45 * len(letters)
    return len(_SIGNS.findall(sample)) > max(40, 0.4 * inked)


def _sample(text: str) -> str:
    return text[:: len(text) // SAMPLE_CHARACTERS + 1].lower()
