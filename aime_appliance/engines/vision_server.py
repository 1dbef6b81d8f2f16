"""A vision model on a server of the owner's, under the same rules as an LLM there."""

from pathlib import Path

from msgspec.structs import replace

from aime_appliance.config import Settings
from aime_appliance.engines.lan import LanServer
from aime_appliance.errors import AimeError
from aime_appliance.protocol.models import Completion
from aime_appliance.protocol.sight import DescribePicture


class VisionServer:
    def __init__(self, location: Path, settings: Settings) -> None:
        own = replace(
            settings,
            llm_url=settings.vision_url,
            llm_model=settings.vision_model,
            llm_reduce_model="",
            llm_key=settings.vision_key,
        )
        try:
            self._server = LanServer(location, own)
        except AimeError as error:
            raise _renamed(error) from None

    def __call__(self, request: DescribePicture) -> Completion:
        try:
            reply = self._server(request)
        except AimeError as error:
            raise _renamed(error) from None
        assert isinstance(reply, Completion)
        return reply


def _renamed(error: AimeError) -> AimeError:
    """So that it names the settings that the owner has to check."""
    return type(error)(str(error).replace("llm_", "vision_").replace("LLM", "vision"))
