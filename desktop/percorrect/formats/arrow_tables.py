"""Arrow's typed columns as text."""

import pyarrow as pa
import pyarrow.compute as pc

from percorrect.core.pieces import TEXT
from percorrect.core.table import Column, scalar

# Longer texts, in bytes, seldom recur.
_LONGEST_SHARED = 100


def flattened(table: pa.Table) -> dict[str, pa.ChunkedArray]:
    """The columns by name, with a struct's members under names joined by dots."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return dict(zip(table.column_names, table.columns, strict=True))


def as_text(values: pa.ChunkedArray) -> Column:
    """A null is a blank, and a number has the fewest digits that give it back."""
    blank = scalar("")

    def written(chunk: pa.Array) -> pa.Array:
        if pa.types.is_dictionary(chunk.type):
            chunk = chunk.dictionary_decode()
        if not pa.types.is_primitive(chunk.type) or pa.types.is_null(chunk.type):
            chunk = chunk.cast(TEXT)
            if chunk.nbytes > _LONGEST_SHARED * len(chunk):
                return pc.coalesce(chunk, blank)
        shared = chunk.dictionary_encode(null_encoding="encode")
        return pa.DictionaryArray.from_arrays(shared.indices, pc.coalesce(shared.dictionary.cast(TEXT), blank))

    return Column.of_arrow(*map(written, values.chunks))
