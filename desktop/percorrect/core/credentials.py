"""Text without the keys and passwords that it may carry. Texts that named different things still differ."""

import hashlib
import re

from percorrect.core.table import Column

_KEY = (
    r"\b(?:(?:sk|pk|rk|xai|gsk|csk|pplx|nvapi|lsv2|hf|r8|fw|tgp|ghp|gho|github_pat|xox[abp])[-_][\w-]*[A-Za-z0-9]{16}[\w-]*"
    r"|AIza[\w-]{30,}|A[KS]IA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|Bearer [\w.~+/=-]{12,})"
)
_SUSPECT = rf"://|{_KEY}"
_URL = re.compile(r"(://)(?:[^\s/?#]*@)?([^\s?#\"<>]*)([?#][^\s\"<>]*?(?=[)\]]*(?:[\s\"<>]|$)))?")
_SECRET_NAME = re.compile(r"key|token|secret|pass|pwd|auth|sig|credential|code|session", re.I)
_DIGEST = re.compile(r"#[0-9a-f]{12}")


def digest(text: str) -> str:
    """A short mark that tells a text from others, and does not give it away."""
    return f"#{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}"


def masked(text: str) -> str:
    """With each URL's login and query taken out, and a digest in the place of each API key."""
    if not re.search(_SUSPECT, text):
        return text
    return re.sub(_KEY, lambda key: f"key{digest(key[0])}", _URL.sub(_bare_url, text))


def _bare_url(url: re.Match[str]) -> str:
    """A query may say which model or task is meant, so all of it but its credentials leaves a digest."""
    query = url[3] or ""
    if _DIGEST.fullmatch(query):
        return url[1] + url[2] + query
    telling = [part for part in re.split("[?&#]", query) if part and not _SECRET_NAME.search(part.partition("=")[0])]
    return url[1] + url[2] + (digest("&".join(telling)) if telling else "")


def masked_column(column: Column) -> Column:
    """The same for every cell. A column with nothing to hide is given back as it is."""
    return column.rewritten(_SUSPECT, masked)
