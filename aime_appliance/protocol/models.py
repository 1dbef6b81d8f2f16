"""What is common to all requests for a model, and the request for the LLM."""

from typing import ClassVar, Literal, TypeVar

from msgspec import Struct

from aime_appliance.protocol.wire import Request

R = TypeVar("R")
Role = Literal["llm", "parakeet", "whisper", "segmentation", "voice", "ocr", "vision"]
Priority = Literal["live", "waiting", "import"]


class ModelRequest(Request[R], frozen=True, kw_only=True):
    """Sent to the arbiter, which hands it to the best model that it can run for the role."""

    role: ClassVar[Role]
    priority: Priority = "import"


class Completion(Struct, frozen=True):
    text: str
    prompt_tokens: int
    generated_tokens: int
    truncated: bool  # it ran into max_tokens
    model: str


class Complete(ModelRequest[Completion], frozen=True):
    """Greedy, with thinking off. Raises ContextOverflow rather than cutting the prompt."""

    role: ClassVar[Role] = "llm"
    system: str
    prompt: str
    max_tokens: int
    reducing: bool = False  # it sums up, for which a server may have a larger model


class CompleteAll(ModelRequest[list[Completion | None]], frozen=True):
    """For a server, which can work on several at once. None stands for one that failed."""

    role = "llm"
    requests: list[Complete]
