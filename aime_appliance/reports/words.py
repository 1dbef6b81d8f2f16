"""The words, dates and lengths of a report in English, German and Russian. Other languages get English."""

import re
import time

WORDS = {
    "title": ("Minutes", "Protokoll", "Протокол"),
    "transcript": ("Transcript", "Transkript", "Расшифровка"),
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
}
_COLUMN = {"en": 0, "de": 1, "ru": 2}
Words = dict[str, str]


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
