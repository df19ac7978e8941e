import pytest

from percorrect.core.errors import InputError
from percorrect.document import storage
from percorrect.document.value import Price
from percorrect.loading import files
from percorrect.report.report import Report

BOARD = files.open_bytes(b"Model,Accuracy,Cost per task\na,50%,$2\nb,60%,$3\n", "board.csv")
QUOTE = files.open_bytes(b"Model,Accuracy,Cost per task\nquote,70%,$4\n", "quote.csv")


def reopened(document, folder):
    path = folder / f"saved{storage.ENDING}"
    storage.write(document, path)
    return files.open_paths([path])


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (BOARD.choosing(discounts={"0.0.0": 0.5}), "discounts"),
        (BOARD.choosing(excluded=frozenset({"0.0.0"})), "excluded models"),
        (BOARD.choosing(free=frozenset({"0.0.0"})), "marked as free"),
        (BOARD.choosing(chains=(("0.0.0", "0.0.1"),)), "chains"),
        (BOARD.with_logs(prices={"a": Price(1, 2)}), "token prices"),
        (BOARD.with_logs(pass_mark=0.5), "run settings"),
    ],
)
def test_a_saved_document_is_not_appended_if_its_own_terms_would_be_lost(tmp_path, document, cause):
    with pytest.raises(InputError, match=cause):
        files.append(QUOTE, reopened(document, tmp_path))


def test_a_saved_document_keeps_its_discount_when_the_other_table_is_added_to_it(tmp_path):
    both = files.append(reopened(BOARD.choosing(discounts={"0.0.0": 0.5}), tmp_path), QUOTE)
    assert Report(both).candidates.cost.tolist() == [1, 3, 4]


def test_a_saved_document_on_the_same_terms_is_appended(tmp_path):
    saved = reopened(BOARD.with_logs(pass_mark=0.5).choosing(currency="USD"), tmp_path)
    assert Report(files.append(QUOTE.with_logs(pass_mark=0.5), saved)).candidates.cost.tolist() == [4, 2, 3]
