"""The service. It reads the settings for each request, so that turning it off holds at once."""

from urllib.parse import unquote

from aime_appliance import config
from aime_appliance.fetcher import pages, search, youtube
from aime_appliance.fetcher.internet import Internet
from aime_appliance.protocol.fetcher import Fetch, Fetched, Search, parsed, permit
from aime_appliance.service import Handlers


class Fetcher:
    def __init__(self, internet: Internet) -> None:
        self._internet = internet

    @property
    def handlers(self) -> Handlers:
        return {
            Fetch: lambda request, _: self.fetch(request.url),
            Search: lambda request, _: self.search(request.query),
        }

    def healthy(self) -> bool:
        return True  # every request has its own deadline

    def fetch(self, typed: str) -> Fetched:
        permit(config.load())
        url = parsed(typed)
        if video := youtube.video_of(url):
            return youtube.captions(self._internet, video)
        reply = self._internet.get(url)
        if reply.media_type in pages.MEDIA_TYPES and not reply.content.startswith(b"%PDF"):
            return pages.read(reply.content, reply.charset)
        return Fetched(unquote(reply.url.path.rpartition("/")[2])[:200], content=reply.content)

    def search(self, query: str) -> list[str]:
        permit(settings := config.load())
        return search.addresses(self._internet, settings, query)
