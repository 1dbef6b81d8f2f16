"""A web page as its title and paragraphs."""

import chardet
from lxml import etree, html

from aime_appliance.errors import AimeError
from aime_appliance.protocol.fetcher import Fetched
from aime_appliance.records import Passage

MEDIA_TYPES = ("text/html", "application/xhtml+xml")
_BREAK = "\u2029"
_BLOCKS = (
    "p div li dt dd h1 h2 h3 h4 h5 h6 tr br pre blockquote section article main header caption figcaption"
)
_UNREAD = """
    //head | //script | //style | //noscript | //template | //svg | //nav | //footer | //select | //button
    | //*[@hidden] | //*[contains(translate(@style, ' ', ''), 'display:none')] | //sup[.//a]
"""


def read(content: bytes, charset: str | None) -> Fetched:
    try:
        text = content.decode(charset or chardet.detect(content)["encoding"] or "utf-8", errors="replace")
        page = html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8"))
    except (LookupError, etree.ParserError):
        raise AimeError("the page cannot be read") from None
    title = " ".join(page.findtext(".//title", "").split())
    unread, blocks = set(page.xpath(_UNREAD)), _BLOCKS.split()
    pieces, walk = [], etree.iterwalk(page, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        edge = _BREAK if element.tag in blocks else " " if element.tag in ("td", "th") else ""
        if event == "start" and element in unread:
            walk.skip_subtree()
        else:
            pieces += [edge, (element.text if event == "start" else element.tail) or ""]
    paragraphs = (" ".join(paragraph.split()) for paragraph in "".join(pieces).split(_BREAK))
    return Fetched(title[:200], [Passage(text=paragraph) for paragraph in paragraphs if paragraph])
