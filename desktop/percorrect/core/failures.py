"""Errors as kinds. An error's own text can hold a prompt, a key or a path, so it is never kept."""

import re
from enum import StrEnum


class Failure(StrEnum):
    """Saved documents hold the values."""

    CONTEXT = "context length"
    REFUSAL = "refusal"
    SANDBOX = "sandbox"
    RATE_LIMIT = "rate limit"
    ACCESS = "access denied"
    CONNECTION = "no connection"
    SERVER = "server fault"
    CANCELLED = "cancelled"
    TIMEOUT = "timeout"
    OTHER = "error"


# The provider turned the call away, or never got it.
UNSERVED = frozenset({Failure.RATE_LIMIT, Failure.ACCESS, Failure.CONNECTION, Failure.SERVER})
# These say nothing of the model; those are its own doing.
INFRASTRUCTURE = UNSERVED | {Failure.SANDBOX, Failure.CANCELLED}
MODELS_OWN = frozenset({Failure.CONTEXT, Failure.REFUSAL})

_STATUS = r"(?:^|(?:status|code|http|error)\W{0,3})"
_SIGNS = {
    Failure.CONTEXT: r"context.?(length|window)|(prompt|input) is too long|output.?(length|token).?exceeded",
    Failure.REFUSAL: r"refusal|content.?(policy|filter)",
    Failure.SANDBOX: r"sandbox|docker|environment.?start|healthcheck|setup.?timeout|installation.?failed",
    Failure.RATE_LIMIT: rf"rate.?limit|too many requests|quota|usage.?limit|{_STATUS}429\b",
    Failure.ACCESS: rf"authenticat|unauthori[sz]ed|api.?key|access denied|{_STATUS}40[13]\b",
    Failure.CONNECTION: r"connection|econn|enotfound|fetch failed",
    Failure.SERVER: rf"internal.?server|server.?(error|fault)|overloaded|service.?unavailable|{_STATUS}5(0[0234]|29)\b",
    Failure.CANCELLED: r"cancell?ed|keyboardinterrupt",
    Failure.TIMEOUT: r"time.?out|timed out",
}
_PATTERNS = {kind: re.compile(signs) for kind, signs in _SIGNS.items()}


def failure(error: object) -> Failure | None:
    """The kind of an error's name or message, or None if there is no error."""
    if not error:
        return None
    text = str(error).lower()
    # The middle of a long message quotes the request, in which any word can turn up.
    ends = text if len(text) <= 400 else f"{text[:100]} {text[-300:]}"
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(ends)), Failure.OTHER)
