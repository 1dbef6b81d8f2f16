"""Ask five sources, and print the answers to be read: python -m benchmarks.across.questions DATA"""

import sys
from pathlib import Path

from aime_appliance import config
from aime_appliance.library.items import Library
from aime_appliance.protocol.knowledge import Ask
from aime_appliance.worker.across import asking
from benchmarks.across import rig

SOURCES = (
    "documents/scrum-guide-2020.pdf",
    "documents/paper-two-column.pdf",
    "meetings/ami-IS1003b.txt",
    "meetings/de-bundestag-19-122-top24.txt",
    "meetings/ru-kremlin-52916.txt",
)
QUESTIONS = {  # model-written, each with a word that a right answer holds
    "Who can cancel a Sprint?": "Product Owner",
    "How many users find remote controls ugly?": "five",
    "How long is the Daily Scrum?": "15",
    "Wie hoch ist der Investitionsrückstand der Kommunen?": "138",
    "Wie viele Bundesländer haben dem Fördersystem zugestimmt?": "14",
    "До какого года рассчитана программа?": "2020",
    "How high is the unemployment rate in the city in the Ruhr area?": "13",
    "What is the salary of the Scrum Master?": None,
    "Which factory builds the remote control?": None,
    "Wann wird der Flughafen eröffnet?": None,
    "Сколько стоит билет на концерт?": None,
}


def main(data):
    for name in SOURCES:
        rig.transcript(Path(data, name))
    library, model, right = Library(config.load()), rig.model(), 0
    for question, word in QUESTIONS.items():
        answer = asking.answered(library, Ask(question), model)
        quotes = " / ".join(evidence.quote for evidence in answer.evidence)
        right += (is_right := word in quotes if word else not answer.found)
        print("right" if is_right else "WRONG", question, answer.text, quotes, sep=" | ", flush=True)
    print(f"{right} of {len(QUESTIONS)} right; {rig.cost()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
