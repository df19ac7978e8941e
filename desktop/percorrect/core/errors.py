"""The one error type that users see."""


class InputError(Exception):
    """Something the user gave or asked for cannot be used. The message names the cause."""


class NoTable(InputError):
    """A file is sound but holds no table, which in a folder is no reason to stop."""


class OnlyAnIndex(NoTable):
    """A file only lists or sums up others, so beside those it is no reason to stop even if it was named."""
