"""The API of corrections. Each body is the worker's own request."""

from msgspec import Struct

from aime_appliance.protocol import corrections
from aime_appliance.protocol.corrections import Correction, correct
from aime_appliance.web.routing import Routes, body
from aime_appliance.web.site import Site

routes = Routes()


class Naming(Struct):
    speaker: str
    name: str
    remember: bool = False


def _enter(rule: str, kind: type[Correction]) -> None:
    @routes.add(rule)
    def answer(site: Site, number: int, **keys: str) -> None:
        correct(site.settings, body(kind, id=site.library[number].id, **keys))


_enter("PATCH /api/items/<number:int>", corrections.EditSummary)
_enter("PATCH /api/items/<number:int>/passages/<passage>", corrections.FixPassage)
_enter("POST /api/items/<number:int>/strike", corrections.Strike)
_enter("POST /api/items/<number:int>/findings", corrections.AddFinding)
_enter("PATCH /api/items/<number:int>/findings/<finding>", corrections.EditFinding)
_enter("DELETE /api/items/<number:int>/findings/<finding>", corrections.DeleteFinding)


@routes.add("POST /api/items/<number:int>/speakers")
def name_speaker(site: Site, number: int) -> None:
    asked, item = body(Naming), site.library[number]
    if asked.name != asked.speaker:
        correct(site.settings, corrections.RenameSpeaker(item.id, asked.speaker, asked.name))
    if asked.remember:
        correct(site.settings, corrections.RememberVoice(item.id, " ".join(asked.name.split())))
