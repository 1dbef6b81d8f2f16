"""A document's pages, with a quote marked."""

from bottle import HTTPResponse

from aime_appliance.library.listing import listed
from aime_appliance.sources.pdf.citation import page_image
from aime_appliance.web.routing import Page, Routes, page, parameters
from aime_appliance.web.site import Site

routes = Routes()


@routes.add("GET /api/items/<number:int>/pages/<leaf:int>.png")
def picture(site: Site, number: int, leaf: int) -> HTTPResponse:
    image = page_image(site.library[number], leaf, parameters().get("quote", ""))
    return HTTPResponse(image, Content_Type="image/png")


@routes.add("GET /items/<number:int>/pages/<leaf:int>")
def sheet(site: Site, number: int, leaf: int) -> Page:
    item = site.library[number]
    transcript, minutes = item.transcript.read(), item.minutes.read()
    passages = transcript.passages if transcript else []
    return page(
        "sheets/page",
        entry=listed(item),
        leaf=leaf,
        last=minutes.pages.count
        if minutes and minutes.pages
        else max((p.page or 1 for p in passages), default=1),
        passages=[passage for passage in passages if passage.page == leaf],
        quote=parameters().get("quote", ""),
    )
