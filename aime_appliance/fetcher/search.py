"""The owner's search service."""

import re
from urllib.parse import urlencode

import msgspec
from msgspec import Struct

from aime_appliance.config import Settings
from aime_appliance.errors import AimeError
from aime_appliance.fetcher.internet import Internet, Refused
from aime_appliance.protocol.fetcher import search_url

RESULTS = 3


class _Result(Struct):
    url: str = ""
    link: str = ""


class _Results(Struct):
    results: list[_Result] = []  # SearXNG
    organic: list[_Result] = []  # Serper
    organic_results: list[_Result] = []  # SearchApi


def addresses(internet: Internet, settings: Settings, query: str) -> list[str]:
    service, url, key = settings.search_service, search_url(settings), settings.search_key.strip()
    headers, body = {}, None
    if service == "searxng":
        words = re.sub(r"(?<!\S)[!:<]+", "", query)  # these would choose engines, or send it on elsewhere
        url = url._replace(query=urlencode({"q": words, "format": "json"}))
    elif service == "serper":
        headers, body = {"X-API-KEY": key}, {"q": query}
    else:
        headers = {"Authorization": f"Bearer {key}"}
        url = url._replace(query=urlencode({"engine": "google", "q": query}))
    try:
        found = msgspec.json.decode(internet.call(url, headers, body, public=False), type=_Results)
    except msgspec.DecodeError:
        raise AimeError(f"the search service does not answer as {service} would: check search_url") from None
    except AimeError as error:
        advice = (
            "add json to search.formats in its settings.yml" if service == "searxng" else "check search_key"
        )
        denied = isinstance(error, Refused) and error.status in (401, 403)
        raise AimeError(f"the search service: {error}" + f": {advice}" * denied) from None
    links = (result.url or result.link for result in found.results + found.organic + found.organic_results)
    return list(dict.fromkeys(filter(None, links)))[:RESULTS]
