"""Each correction but the strike, as a change to a draft."""

import unicodedata

from msgspec.structs import replace

from aime_appliance.analysis.tongue import tongue
from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library.edits import Filed, Fix, Revision
from aime_appliance.protocol import corrections as asked
from aime_appliance.records import Evidence, Passage, Todo, place_of
from aime_appliance.worker.corrections import findings, names
from aime_appliance.worker.corrections.draft import Draft
from aime_appliance.worker.corrections.places import Places, sentences_like
from aime_appliance.worker.corrections.wording import Rewording, as_quoted, by_sentence, quotes

LONGEST = {"name": 80, "owner": 80, "due date": 80, "title": 200, "text": 2000, "overview": 5000}
LONGEST_PASSAGE = 20_000


def rename_speaker(draft: Draft, request: asked.RenameSpeaker) -> None:
    old, new = speaker(draft, request.speaker), _typed(request.name, "name")
    if (other := draft.speaker_like(new)) and other != old:
        new = other
        draft.pin(other)
    draft.pin(old)
    edits = draft.edits
    edits.namings = [replace(n, name=new) if n.name == old else n for n in edits.namings]
    edits.fixes = [replace(fix, speaker=new) if fix.speaker == old else fix for fix in edits.fixes]
    draft.passages = names.renamed(draft.passages, {old: new})
    follow(draft, {old: new})


def follow(draft: Draft, new_names: dict[str, str]) -> None:
    """Bring the minutes in line with the passages. A name that was also spoken, like Will, stays in texts."""
    said, places = " ".join(passage.text for passage in draft.passages), Places(draft.passages)
    unspoken = {
        a: b for a, b in new_names.items() if names.is_label(a) or names.replacer({a: ""})(said) == said
    }
    in_text, in_owner = names.replacer(unspoken), names.replacer(new_names)

    def followed(finding: Todo) -> Todo | None:
        owner = finding.owner and in_owner(finding.owner)
        result = replace(places.requoted(finding), text=in_text(finding.text), owner=owner)
        return result if result.evidence or result.edited or not finding.evidence else None

    def renamed(text: str, _: bool) -> str:
        return in_text(text)

    draft.change_findings(followed)
    draft.change_summary(renamed, renamed)


def speaker(draft: Draft, name: str) -> str:
    if found := draft.speaker_like(_one_line(name)):
        return found
    raise NotFound(f"item {draft.item.id} has no speaker of that name")


def fix_passage(draft: Draft, request: asked.FixPassage) -> None:
    index = draft.passages_at([request.passage])[0]
    old = draft.passages[index]
    text = old.text if request.text is None else _one_line(request.text)
    if not text:
        raise BadInput("a passage cannot be empty: strike it instead")
    if len(text) > max(LONGEST_PASSAGE, 2 * len(old.text)):
        raise BadInput(f"a passage may have {LONGEST_PASSAGE} characters at most")
    who = _typed(request.speaker, "name") if request.speaker else None
    new = replace(old, text=text, speaker=(draft.speaker_like(who) or who) if who else old.speaker)
    if new == old:
        return
    fix = Fix(was=old.text, text=text if text != old.text else None, **place_of(old))
    if new.speaker != old.speaker:
        draft.pin(new.speaker)
        fix = replace(fix, speaker=new.speaker)
    draft.edits.fixes.append(fix)
    _follow_fix(draft, index, new)
    draft.passages[index] = new


def _follow_fix(draft: Draft, index: int, new: Passage) -> None:
    old, places, words = draft.passages[index], Places(draft.passages), tongue(draft.language)
    cited = [entry.finding for entry in draft.entries]
    cited = [f for f in cited if any(places.find(e, e.quote) == index for e in f.evidence)]

    def requoted(evidence: Evidence) -> Evidence | None:
        if places.find(evidence, evidence.quote) != index:
            return evidence
        quote: str | None = evidence.quote
        if new.text != old.text:  # whole sentences, or a "not" put before the quote would be lost
            quote = new.text if quote == old.text else sentences_like(new.text, evidence.quote)
        return replace(evidence, quote=quote, speaker=new.speaker) if quote else None

    def fixed(finding: Todo) -> Todo | None:
        result = replace(finding, evidence=list(filter(None, map(requoted, finding.evidence))))
        if result.evidence == finding.evidence:
            return finding
        if finding.owner == old.speaker and all(e.speaker != old.speaker for e in result.evidence):
            result = replace(result, owner=new.speaker)
        reword = Rewording(quotes(finding), quotes(result), draft.language, draft.translated)
        owner, due = (fact and reword.swapped(fact) for fact in (result.owner, result.due))
        result = replace(result, owner=owner, due=None if words.terms(due or "") & reword.gone else due)
        if finding.edited:
            return result
        text = reword(finding.text)
        return replace(result, text=text) if text and result.evidence else as_quoted(result)

    whole = Rewording(old.text, new.text, draft.language, draft.translated)
    elsewhere = words.stems(" ".join(p.text for at, p in enumerate(draft.passages) if at != index))

    def resummed(sentence: str) -> str | None:
        terms = words.terms(sentence)
        rests_on_it = any(len(terms & words.terms(f.text)) * 2 >= max(len(terms), 1) for f in cited)
        return whole(sentence) if rests_on_it or terms & (whole.gone - elsewhere) else sentence

    def reworded(text: str, by_user: bool) -> str:
        return text if by_user else by_sentence(text, resummed)

    draft.change_findings(fixed)
    draft.change_summary(reworded, reworded)


def add_finding(draft: Draft, request: asked.AddFinding) -> None:
    if not draft.minutes:
        raise BadInput(f"item {draft.item.id} has no minutes")
    cited = [draft.passages[index] for index in draft.passages_at(request.passages)]
    if any(passage.described for passage in cited):
        raise BadInput("a model's description of a picture cannot be quoted")
    evidence = [Evidence(quote=p.text, speaker=p.speaker, **place_of(p)) for p in cited]
    blank = Filed(request.section, Todo("", evidence))
    now = _edited(draft, blank, asked.EditFinding(request.id, "", request.text, request.owner, request.due))
    if findings.key(now) not in map(findings.key, draft.entries):  # a form that was sent twice
        draft.entries.append(now)
        _note_revision(draft, None, now)


def edit_finding(draft: Draft, request: asked.EditFinding) -> None:
    index = draft.entry_at(request.finding)
    was = draft.entries[index]
    if (now := _edited(draft, was, request)) != was:
        draft.entries[index] = now
        _note_revision(draft, was, now)


def delete_finding(draft: Draft, request: asked.DeleteFinding) -> None:
    _note_revision(draft, draft.entries.pop(draft.entry_at(request.finding)), None)


def edit_summary(draft: Draft, request: asked.EditSummary) -> None:
    if request.title is not None and (title := _typed(request.title, "title")) != draft.title:
        draft.title = draft.edits.title = title
    if request.overview is not None and _one_line(request.overview) != draft.overview:
        if not draft.minutes:
            raise BadInput(f"item {draft.item.id} has no minutes")
        draft.overview = draft.edits.overview = _optional(request.overview, "overview") or ""


def _edited(draft: Draft, entry: Filed, request: asked.EditFinding) -> Filed:
    section, finding = request.section or entry.section, entry.finding
    if request.text is not None and (text := _typed(request.text, "text")) != finding.text:
        finding = replace(finding, text=text, edited=True)
    if section != "todos":
        if request.owner or request.due or request.done:
            raise BadInput("only a to-do has an owner and a due date, and can be ticked off")
        return Filed(section, replace(finding, owner=None, due=None, done=False))
    if request.owner is not None:
        owner = _optional(request.owner, "owner")
        finding = replace(finding, owner=owner and (draft.speaker_like(owner) or owner))
    if request.due is not None:
        finding = replace(finding, due=_optional(request.due, "due date"))
    draft.pin(finding.owner)
    return Filed(section, finding if request.done is None else replace(finding, done=request.done))


def _note_revision(draft: Draft, was: Filed | None, now: Filed | None) -> None:
    """Several changes to one finding are one revision."""
    assert draft.minutes
    revision, revisions = Revision(was, now, draft.minutes.language), draft.edits.revisions
    for earlier in revisions:
        if was and earlier.now and findings.is_same(earlier.now, was):
            revisions.remove(earlier)
            revision = replace(earlier, now=now)
            break
    if revision.was != revision.now:
        revisions.append(revision)


def _one_line(text: str) -> str:
    words = unicodedata.normalize("NFC", text).split()
    kept = ("".join(sign for sign in word if sign.isprintable() or sign in "\u200c\u200d") for word in words)
    return " ".join(filter(None, kept))


def _optional(text: str, what: str) -> str | None:
    if len(text := _one_line(text)) > LONGEST[what]:
        raise BadInput(f"the {what} may have {LONGEST[what]} characters at most")
    return text or None


def _typed(text: str, what: str) -> str:
    if found := _optional(text, what):
        return found
    raise BadInput(f"the {what} is empty")
