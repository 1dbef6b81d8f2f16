"""HTTP to the server in `llm_url` and nowhere else: a checked address, no proxy, no redirect."""

import ssl

import httpx

from aime_appliance.config import Settings
from aime_appliance.engines import llm_url
from aime_appliance.errors import LlmUnreachable, ModelFailed

LARGEST_REPLY = 4 << 20


class Link:
    def __init__(self, settings: Settings) -> None:
        self._url = llm_url.parse(settings.llm_url)
        self.base = self._url.path
        key = settings.llm_key.strip()
        self._client = httpx.Client(
            headers={b"Authorization": f"Bearer {key}".encode()} if key else None,
            trust_env=False,
            follow_redirects=False,
            verify=ssl.create_default_context(),
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def send(self, method: str, path: str, timeout: httpx.Timeout, body: object = None) -> httpx.Response:
        url = httpx.URL(self._url._replace(path=path).geturl())
        cause = ""
        for address in llm_url.addresses(self._url):
            try:
                with self._client.stream(
                    method,
                    url.copy_with(host=address),
                    json=body,
                    headers={"Host": url.netloc.decode()},
                    extensions={"sni_hostname": url.raw_host.decode()},
                    timeout=timeout,
                ) as response:
                    return _bounded(response)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                cause = str(error).rpartition("] ")[2]
            except httpx.HTTPError:
                raise self.unreachable("did not finish its answer") from None
        raise self.unreachable(f"cannot be reached: {cause or 'timed out'}")

    def unreachable(self, why: str) -> LlmUnreachable:
        return LlmUnreachable(f"the LLM server at {self._url.netloc.rpartition('@')[2]} {why}")


def _bounded(response: httpx.Response) -> httpx.Response:
    content = bytearray()
    for piece in response.iter_bytes():
        content += piece
        if len(content) > LARGEST_REPLY:
            raise ModelFailed("the LLM server's reply has no end")
    retry = [(name, value) for name, value in response.headers.raw if name.lower() == b"retry-after"]
    return httpx.Response(response.status_code, headers=retry, content=bytes(content))
