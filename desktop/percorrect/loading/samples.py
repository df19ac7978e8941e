"""The tables that come with the app."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Sample:
    """A sample file, with where and when its figures were published."""

    title: str
    file: str
    credit: str
    # For a plan: each workload's name, tasks a month and wrong-answer cost.
    workloads: Sequence[tuple[str, float, float]] = ()
    budget: float | None = None

    def read(self) -> bytes:
        """The file's content."""
        return files("percorrect.sample_data").joinpath(self.file).read_bytes()


@cache
def samples() -> list[Sample]:
    """Every sample, in menu order."""
    index = tomllib.loads(files("percorrect.sample_data").joinpath("samples.toml").read_text(encoding="utf-8"))
    return [Sample(**entry) for entry in index["sample"]]
