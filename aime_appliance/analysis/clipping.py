"""Cut a task or a decision out of the speaker's own words, where the language allows that."""

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.tongue import Tongue

MAX_WORDS = 20
SUBJECT_LETTERS = 16  # from "we" to "decided"
_FLAWS = ("pronoun", "vague", "restart")
_FLAWS_OF_A_DECISION = (*_FLAWS, "rambling", "procedure", "hedge", "housekeeping")


def as_an_order(said: str, tongue: Tongue, any_verb: bool = False) -> str | None:
    """From "working on the case, I guess" to "work on the case". Only clean speech may have any verb."""
    forms = _imperatives(said, tongue)
    for order in forms:
        flawed = any(tongue.cue(flaw, order) for flaw in (*_FLAWS, "loose_ending"))
        brief = len(order.split()) <= MAX_WORDS and tongue.terms(order.partition(" ")[2]) - tongue.wording
        if (_is_work(order, tongue) or (any_verb and len(forms) == 1)) and brief and not flawed:
            return order
    return None


def resolution(index: int, talk: Discourse) -> str | None:
    """From "okay, so let's just go for the steel case then" to "We will go for the steel case"."""
    sentence = talk.sentences[index]
    tongue, said = sentence.tongue, talk.said(talk.remark(index))
    if not (cue := tongue.cue("settled", sentence.plain) or tongue.cue("choice", sentence.plain)):
        return None
    subjects = (we.start() for we in tongue.cues("resolver", said))
    starts = [start for start in subjects if 0 <= cue.start() - start <= SUBJECT_LETTERS]
    if not starts or sentence.has("condition"):
        return None
    text = tongue.recast("as_a_resolution", trimmed(said[starts[-1] :], tongue))
    flawed = any(tongue.cue(flaw, text) for flaw in _FLAWS_OF_A_DECISION)
    telling = {term for term in tongue.terms(text) - tongue.wording if term.isalpha()}
    whole = tongue.cue("resolution", text) and len(telling) > 1 and len(text.split()) <= MAX_WORDS
    return text if whole and not flawed else None


def stated_sum(sentence: Sentence) -> str | None:
    """A sum of money is always worth noting, and a model that rewords one tends to attach it wrongly."""
    tongue = sentence.tongue
    if not sentence.has("money") or sentence.asks or sentence.has("hedge") or sentence.has("condition"):
        return None
    text = trimmed(
        sentence.plain[lead.end() :] if (lead := tongue.cue("lead_in", sentence.plain)) else sentence.plain,
        tongue,
    )
    whole = tongue.cue("statement_of_a_sum", text) and tongue.numbers(text) and len(text.split()) <= MAX_WORDS
    flawed = any(tongue.cue(flaw, text) for flaw in (*_FLAWS, "rambling"))
    return tongue.recast("as_a_resolution", text) if whole and not flawed else None


def begins_with_work(said: str, tongue: Tongue) -> bool:
    return any(_is_work(order, tongue) for order in _imperatives(said, tongue))


def _imperatives(said: str, tongue: Tongue) -> list[str]:
    """Each verb that "making" may be a form of."""
    if not (found := tongue.cue("order", said)):
        return []
    verb, rest = said[found.start("verb") : found.end("verb")], trimmed(said[found.end("verb") :], tongue)
    forms = (verb[:-3], verb[:-3] + "e", verb[:-4]) if verb.endswith("ing") else (verb,)
    return [f"{form} {rest}" for form in forms]


def _is_work(order: str, tongue: Tongue) -> bool:
    return any((work := tongue.cue(cue, order)) and not work.start() for cue in ("work", "doing"))


def trimmed(said: str, tongue: Tongue) -> str:
    """Up to where the speaker runs on, and without padding."""
    said = (said[: end.start()] if (end := tongue.cue("end_of_order", said)) else said).strip(" ,.?")
    for padding in reversed(tongue.cues("padding", said)):
        said = said[: padding.start()] + said[padding.end() :]
    return " ".join(said.split())
