"""Getting in, letting others in, and shutting them out."""

import segno
from bottle import HTTPResponse, request
from markupsafe import Markup
from msgspec import Struct

from aime_appliance.errors import NotFound
from aime_appliance.library.phones import Phone
from aime_appliance.protocol.web import INVITATION_MINUTES, Invitation
from aime_appliance.web import guards
from aime_appliance.web.routing import Page, Routes, body, page
from aime_appliance.web.site import Site

routes = Routes()

# The first of each that a browser names is the true one: Edge says Chrome too, and Chrome says Safari.
DEVICES = {"iPhone": "iPhone", "iPad": "iPad", "Android": "Android", "Windows": "Windows", "Macintosh": "Mac"}
BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "FxiOS": "Firefox", "CriOS": "Chrome", "Chrome": "Chrome"}


class Pairing(Struct):
    code: str
    name: str = ""


@routes.add("GET /pair", public=True)
def pairing_page(site: Site) -> Page:
    return page("pair", paired=bool(guards.caller(site.phones)))


@routes.add("POST /api/pair", public=True)
def pair(site: Site) -> dict[str, str] | None:
    """A browser gets its token only as a cookie, which no script can read."""
    asked = body(Pairing)
    token = site.invitations.redeem(asked.code, asked.name or _device(), request.environ["REMOTE_ADDR"])
    guards.keep_paired(token)
    return None if "HTTP_ORIGIN" in request.environ else {"token": token}


@routes.add("GET /certificate.crt", public=True)
def certificate(site: Site) -> HTTPResponse:
    if not guards.secure():
        raise NotFound("the page has a certificate only on the network")
    return HTTPResponse(site.certificates.authority(guards.host()), Content_Type="application/x-x509-ca-cert")


@routes.add("GET /api/phones")
def phones(site: Site) -> list[Phone]:
    return site.phones.all()


@routes.add("DELETE /api/phones/<phone>")
def revoke(site: Site, phone: str) -> None:
    site.phones.revoke(phone)


@routes.add("POST /api/invitations")
def invite(site: Site) -> Invitation:
    return site.invite(guards.caller(site.phones))


@routes.add("POST /box/invitation")
def invitation_sheet(site: Site) -> Page:
    """Its link names the box as this phone does, which is known to work on this network."""
    invitation = invite(site)
    own = f"https://{request.environ['HTTP_HOST']}/pair#{invitation.code}"
    link = own if guards.secure() else next(iter(invitation.links), invitation.local_link)
    code = Markup(segno.make_qr(link).svg_inline(omitsize=True, light="#fff", border=3))
    return page("sheets/invitation", code=invitation.code, link=link, qr=code, minutes=INVITATION_MINUTES)


def _device() -> str:
    agent = request.environ.get("HTTP_USER_AGENT", "")
    device = next((name for sign, name in (DEVICES | {"Linux": "Linux"}).items() if sign in agent), None)
    browser = next((name for sign, name in (BROWSERS | {"Safari": "Safari"}).items() if sign in agent), None)
    return ", ".join(filter(None, [device, browser])) or "Program"
