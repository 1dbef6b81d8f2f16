"""Seeded properties of the glossary."""

import random
from contextlib import suppress

import pytest

from aime_appliance.errors import BadInput
from aime_appliance.library.glossary import Glossary
from aime_appliance.records import Term
from aime_appliance.speech.glossary import corrector

SOUNDS = [
    "amy",
    "aim",
    "aim me",
    "aim me at",
    "эми",
    "Öl",
    "c++",
    ".net",
    "o'neil",
    "a.b",
    "5",
    "(x)",
    "jean-luc",
]
TERMS = ["Aime", r"\1", "Ёж", "$5x", "Q&A", "Rock Pi"]
OTHERS = ["dreamy", "amygdala", "claim", "эмиссия", "55", "aXb", "net", "_amy", "we"]


@pytest.mark.parametrize("seed", range(3))
def test_exactly_the_sound_alikes_are_replaced_whatever_the_order_of_the_terms(seed):
    chance = random.Random(seed)
    for _ in range(100):
        meant = {sound: chance.choice(TERMS) for sound in chance.sample(SOUNDS, 8)}
        terms = [
            Term(term, [s for s in meant if meant[s] == term]) for term in chance.sample(TERMS, len(TERMS))
        ]
        heard = right = ""
        for word in chance.choices([*meant, *OTHERS, *TERMS], k=12):
            typed = chance.choice([str, str.upper, str.title])(word).replace(" ", chance.choice([" ", " \n"]))
            after = chance.choice([" ", ", ", "! ", "\n", " – "])
            heard, right = heard + typed + after, right + meant.get(word, typed) + after
        correct = corrector(terms)
        assert correct(heard) == correct(right) == right


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_a_spelling_stands_for_one_term_and_a_refusal_changes_nothing(seed, library):
    chance, glossary = random.Random(seed), Glossary(library)
    words = [case(word) for word in SOUNDS + TERMS for case in (str, str.upper)]
    for _ in range(60):
        before, (term, *sounds) = glossary.terms(), chance.sample(words, chance.randint(1, 3))
        expected = before
        with suppress(BadInput):
            if chance.random() < 0.3:
                glossary.remove(term)
                expected = [kept for kept in before if kept.term.casefold() != term.casefold()]
            else:
                glossary.add(term, sounds)
                (added,) = [kept for kept in glossary.terms() if kept.term == term]
                assert set(sounds) <= set(added.sounds_like)
                expected = [added if k.term.casefold() == term.casefold() else k for k in before]
                expected += [added] * (added not in expected)
        assert glossary.terms() == expected
        spellings = [s for kept in expected for s in {x.casefold() for x in (kept.term, *kept.sounds_like)}]
        assert len(spellings) == len(set(spellings))
