"""Bytes to text."""

import chardet

# What spreadsheets and terminals save in. With a wider choice, a table's few accents fit too many encodings.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Among columns of figures, cp1251 can outscore cp1252 and turn £ into a letter. cp1254, which has the signs of
# cp1252 in the same places, outscores it in turn.
_CODE_PAGES = ("cp1252", "cp1254", "cp1251", "gb18030", "cp932")
_ENCODINGS = (*_UNICODE, *_CODE_PAGES)
# Where all that is outside ASCII is one of these signs, chardet has too little to go on, and loses the currency.
_LONE_SIGNS = (("€", "cp1251"), ("元", "gb18030"), ("￥", "gb18030"), ("円", "cp932"), ("￥", "cp932"))
_START = 10_000


def decode(data: bytes) -> str:
    """A file's text. All of it is looked at, because a log's first accent can come megabytes in."""
    for sign, encoding in _LONE_SIGNS:
        written, start = sign.encode(encoding), data[:_START]
        if written in start and all(part.replace(written, b"").isascii() for part in (start, data)):
            return data.decode(encoding)
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False)
    return data.decode(found["encoding"] or "utf-8", errors="replace")
