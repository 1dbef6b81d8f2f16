"""Failures that a user is told about in one line. They cross sockets by their class name."""

import traceback


class AimeError(Exception):
    """The message names the cause and never holds anything that was said."""

    exit_status = 1


class BadInput(AimeError):
    """Bad usage, or input with nothing to work on."""

    exit_status = 2


class NotFound(BadInput):
    """There is no such item, term or model."""


class Damaged(AimeError):
    """A stored file cannot be read."""


class Unavailable(AimeError):
    """A service is not running, or ended before it answered."""


class Cancelled(AimeError):
    """The work was called off."""


class ModelMissing(AimeError):
    """No model is installed for a role."""


class ModelFailed(AimeError):
    """A model crashed, hung or refused. Only this request is lost."""


class LlmUnreachable(AimeError):
    """The configured LLM server does not answer."""


class ContextOverflow(AimeError):
    """A prompt and its answer do not fit the model's context."""


def named(kind: str, message: str) -> AimeError:
    """Rebuild an error from its class name."""
    found = globals().get(kind)
    return found(message) if isinstance(found, type) and issubclass(found, AimeError) else AimeError(message)


def explained(error: Exception) -> AimeError:
    """The error as a user may see it. A foreign message could quote the meeting, so it is left out."""
    if isinstance(error, AimeError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return AimeError(f"{error.strerror}: {error.filename}" if error.filename else error.strerror)
    places = [
        f"{frame.filename.rpartition('/')[2]}:{frame.lineno}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    return AimeError(f"internal error: {type(error).__name__} at {' > '.join(places[-3:])}")
