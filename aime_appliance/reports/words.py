"""The words, dates and lengths of a report in English, German and Russian. Other languages get English."""

import re
import time
from collections.abc import Mapping
from functools import cache

WORDS = {
    "title": ("Minutes", "Protokoll", "Протокол"),
    "transcript": ("Transcript", "Transkript", "Расшифровка"),
    "task": ("Task", "Auftrag", "Задание"),
    "participants": ("Participants", "Teilnehmende", "Участники"),
    "key_points": ("Key points", "Kernpunkte", "Основные тезисы"),
    "decisions": ("Decisions", "Entscheidungen", "Решения"),
    "todos": ("To-dos", "Aufgaben", "Задачи"),
    "open_questions": ("Open questions", "Offene Fragen", "Открытые вопросы"),
    "recommendations": ("Recommendations", "Empfehlungen", "Рекомендации"),
    "gaps": ("Gaps", "Lücken", "Пропуски"),
    "speaker": ("Speaker", "Person", "Участник"),
    "owner": ("Owner", "Zuständig", "Исполнитель"),
    "due": ("Due", "Frist", "Срок"),
    "done": ("done", "erledigt", "выполнено"),
    "marked": ("marked moment", "markierte Stelle", "отмеченный момент"),
    "edited": ("edited", "bearbeitet", "изменено вручную"),
    "described": (
        "a model's description of a picture",
        "Bildbeschreibung eines Modells",
        "описание изображения, сделанное моделью",
    ),
    "line": ("line {}", "Zeile {}", "строка {}"),
    "lines": ("lines {}", "Zeilen {}", "строки {}"),
    "page": ("p. {}", "S. {}", "с. {}"),
    "pages": ("pp. {}", "S. {}", "с. {}"),
    "printed": ("printed as {}", "gedruckt als {}", "в документе — {}"),
    "imported": ("imported on {}", "importiert am {}", "загружено {}"),
    "date": ("{} {} {}", "{}. {} {}", "{} {} {} г."),
    "months": (
        "January February March April May June July August September October November December",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    ),
    "units": ("h min s", "Std. Min. Sek.", "ч мин с"),
    "none": ("None found.", "Keine gefunden.", "Не найдено."),
    "made": ("Made by Aime with {}.", "Erstellt von Aime mit {}.", "Составлено Aime с помощью {}."),
    "tidied": (
        "Fillers and repeated words are left out.",
        "Füllwörter und Wortwiederholungen sind weggelassen.",
        "Заполнители пауз и повторы слов опущены.",
    ),
    "quoted": ("“{}”", "„{}“", "«{}»"),
    "preset:meeting": ("Meeting minutes", "Besprechungsprotokoll", "Протокол встречи"),
    "preset:briefing": ("Briefing", "Briefing", "Сводка"),
    "preset:article": ("Article", "Artikel", "Статья"),
    "preset:technical": ("Technical notes", "Technische Notizen", "Технические заметки"),
    "preset:tutorial": ("Tutorial", "Anleitung", "Руководство"),
    "gap:struck": ("struck from the record", "aus der Aufzeichnung gestrichen", "вычеркнуто из записи"),
    "gap:paused": ("paused", "pausiert", "пауза"),
    "gap:stopped and continued": (
        "stopped and continued",
        "beendet und fortgesetzt",
        "остановлено и продолжено",
    ),
    "gap:microphone unplugged": ("microphone unplugged", "Mikrofon getrennt", "микрофон отключён"),
    "gap:the microphone stopped delivering": (
        "the microphone stopped delivering",
        "das Mikrofon fiel aus",
        "микрофон перестал передавать звук",
    ),
    "gap:the recorder was restarted": (
        "the recorder was restarted",
        "die Aufnahme wurde neu gestartet",
        "запись была перезапущена",
    ),
    "gap:the recorder was interrupted": (
        "the recorder was interrupted",
        "die Aufnahme wurde unterbrochen",
        "запись была прервана",
    ),
    "gap:not read, as other pages bear more on the task": (
        "not read, as other pages bear more on the task",
        "nicht gelesen, da andere Seiten mehr mit der Aufgabe zu tun haben",
        "не прочитаны, так как другие страницы ближе к задаче",
    ),
    "gap:the page is damaged": ("damaged", "beschädigt", "повреждены"),
    "gap:the page is not legible": ("not legible", "nicht lesbar", "неразборчивы"),
    "gap:the file is cut off": (
        "the file is cut off; missing, if there were any",
        "die Datei ist abgeschnitten; es fehlen, falls vorhanden",
        "файл обрезан; возможно, отсутствуют",
    ),
    # The basis of a report on a document
    "basis": ("Basis of this report", "Grundlage dieses Berichts", "Основа отчёта"),
    "basis:grounded": (
        "{:.0%} of the model's statements agreed with a checked quote. The rest are quoted or left out.",
        "{:.0%} der Aussagen des Modells stimmten mit einem geprüften Zitat überein. "
        "Die übrigen sind zitiert oder weggelassen.",
        "{:.0%} утверждений модели согласуются с проверенной цитатой. Прочие заменены цитатой или опущены.",
    ),
    "basis:count": ("Pages in the document", "Seiten im Dokument", "Страниц в документе"),
    "basis:scanned": (
        "Read by OCR, so a quote may hold a misreading",
        "Per OCR gelesen, Zitate können Lesefehler enthalten",
        "Распознаны с помощью OCR, в цитатах возможны ошибки",
    ),
    "basis:described": (
        "Described by a vision model, which is never quoted",
        "Von einem Bildmodell beschrieben, das nie zitiert wird",
        "Описаны моделью зрения, её слова не цитируются",
    ),
    "basis:description": (
        "Unchecked description by the vision model",
        "Ungeprüfte Beschreibung des Bildmodells",
        "Непроверенное описание модели зрения",
    ),
    "basis:blank": ("Without text", "Ohne Text", "Без текста"),
    # Comparisons and cross-checks
    "comparison": ("Comparison", "Vergleich", "Сравнение"),
    "crosscheck": ("Cross-check", "Gegenprüfung", "Сверка"),
    "conflicts": ("Conflicts", "Widersprüche", "Противоречия"),
    "differences": ("Differences", "Unterschiede", "Различия"),
    "agreements": ("Agreements", "Übereinstimmungen", "Совпадения"),
    "only": ("Only in {}", "Nur in {}", "Только в {}"),
    "item": ("item {}", "Eintrag {}", "запись {}"),
    "more": ("{} more are not shown.", "{} weitere sind nicht aufgeführt.", "Не показано ещё: {}."),
    "supports": ("supports it", "bestätigt", "подтверждает"),
    "contradicts": ("contradicts it", "widerspricht", "опровергает"),
    "supported": ("Supported", "Bestätigt", "Подтверждено"),
    "contradicted": ("Contradicted", "Widerlegt", "Опровергнуто"),
    "disputed": ("Disputed", "Strittig", "Спорно"),
    "inconclusive": ("Inconclusive", "Nicht entscheidbar", "Не установлено"),
    "no sources": (
        "No source speaks of it.",
        "Keine Quelle spricht davon.",
        "Ни один источник об этом не говорит.",
    ),
    "withdrawn": (
        "Left out, as their passage has since been changed or removed: {}.",
        "Weggelassen, weil die Stelle inzwischen geändert oder entfernt wurde: {}.",
        "Опущено, так как фрагмент с тех пор изменён или удалён: {}.",
    ),
}
_COLUMN = {"en": 0, "de": 1, "ru": 2}
Words = Mapping[str, str]


@cache
def words_in(language: str) -> Words:
    return {key: texts[_COLUMN.get(language, 0)] for key, texts in WORDS.items()}


def person(name: str, words: Words) -> str:
    """A voice without a name is labelled in the report's language."""
    return re.sub(r"^Speaker(?= \d+$)", words["speaker"], name)


def day(moment: float, words: Words) -> str:
    local = time.localtime(moment)
    return words["date"].format(local.tm_mday, words["months"].split()[local.tm_mon - 1], local.tm_year)


def length(seconds: float, words: Words) -> str:
    hour, minute, second = words["units"].split()
    if round(seconds) < 60:
        return f"{round(seconds)} {second}"
    hours, minutes = divmod(round(seconds / 60), 60)
    return " ".join(f"{count} {unit}" for count, unit in ((hours, hour), (minutes, minute)) if count)
