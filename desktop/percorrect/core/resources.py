"""The data files that come with the app."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def resource(name: str) -> dict[str, Any]:
    """The content of a TOML file in `resources/`."""
    return tomllib.loads(files("percorrect.resources").joinpath(name).read_text(encoding="utf-8"))
