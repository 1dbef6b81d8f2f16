"""How far a report on a document can be trusted: what backs it, and how each page was read."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from aime_appliance.records import Minutes

LANGUAGES = ("en", "de", "ru")
WORDS = {
    "heading": ("Basis of this report", "Grundlage dieses Berichts", "Основа отчёта"),
    "grounded": (
        "{:.0%} of the model's statements agreed with a checked quote. The rest are quoted or left out.",
        "{:.0%} der Aussagen des Modells stimmten mit einem geprüften Zitat überein. "
        "Die übrigen sind zitiert oder weggelassen.",
        "{:.0%} утверждений модели согласуются с проверенной цитатой. Прочие заменены цитатой или опущены.",
    ),
    "count": ("Pages in the document", "Seiten im Dokument", "Страниц в документе"),
    "scanned": (
        "Read by OCR, so a quote may hold a misreading",
        "Per OCR gelesen, Zitate können Lesefehler enthalten",
        "Распознаны с помощью OCR, в цитатах возможны ошибки",
    ),
    "described": (
        "Described by a vision model, which is never quoted",
        "Von einem Bildmodell beschrieben, das nie zitiert wird",
        "Описаны моделью зрения, её слова не цитируются",
    ),
    "description": (
        "Unchecked description by the vision model",
        "Ungeprüfte Beschreibung des Bildmodells",
        "Непроверенное описание модели зрения",
    ),
    "blank": ("Without text", "Ohne Text", "Без текста"),
    "page": ("p.", "S.", "с."),
    "pages": ("pp.", "S.", "с."),
    "not read, as other pages bear more on the task": (
        "Not read, as other pages bear more on the task",
        "Nicht gelesen, da andere Seiten mehr mit der Aufgabe zu tun haben",
        "Не прочитаны, так как другие страницы ближе к задаче",
    ),
    "the page is damaged": ("Damaged", "Beschädigt", "Повреждены"),
    "the page is not legible": ("Not legible", "Nicht lesbar", "Неразборчивы"),
    "the file is cut off": (
        "The file is cut off; missing, if there were any",
        "Die Datei ist abgeschnitten; es fehlen, falls vorhanden",
        "Файл обрезан; возможно, отсутствуют",
    ),
}


def word(key: str, language: str) -> str | None:
    return WORDS[key][LANGUAGES.index(language) if language in LANGUAGES else 0] if key in WORDS else None


def lines(minutes: Minutes, reasons: dict[str, str]) -> Iterator[str]:
    """`reasons` words the gaps that meetings have too."""
    if not (pages := minutes.pages):
        return

    def line(key: str, numbers: list[int], more: str = "") -> str:
        label = word(key, minutes.language) or reasons.get(f"gap:{key}", key)
        unit = word("pages" if len(numbers) > 1 or more else "page", minutes.language)
        return f"{label[:1].upper()}{label[1:]}: {unit} {', '.join(_ranges(numbers))}{more}"

    if minutes.grounded is not None:
        yield str(word("grounded", minutes.language)).format(minutes.grounded)
    yield f"{word('count', minutes.language)}: {pages.count}"
    for key in "scanned", "described", "blank":
        if numbers := getattr(pages, key):
            yield line(key, numbers)
    for passage in pages.descriptions:
        yield f"{line('description', [passage.page or 0])}: {passage.text}"
    missed: dict[str, list[int]] = {}
    for gap in minutes.gaps:
        if gap.page:
            missed.setdefault(gap.reason, []).extend(range(gap.page, (gap.last_page or gap.page) + 1))
    for reason, numbers in missed.items():
        yield line(reason, numbers, "–…" if numbers[-1] > pages.count else "")


def _ranges(numbers: Iterable[int]) -> Iterator[str]:
    for _, run in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        yield f"{first}–{rest[-1]}" if rest else str(first)
