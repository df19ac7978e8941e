"""Next quarter's board over this quarter's work, and two documents made one."""

import pytest

from helpers import about, ranked, read, said, unranked
from percorrect.document import editing
from percorrect.edits import arrivals
from percorrect.edits.arrivals import Arrival
from percorrect.edits.changes import between
from percorrect.edits.merge import appended
from percorrect.edits.update import updated
from percorrect.report import changes
from percorrect.report.report import Report

OLD = "Model,Tier,Hits,Spend\nheron,x,90%,$8\nplover,x,70%,$4\nwren,x,50%,$1\nfinch,x,60%,$2\n"
OLD += "heron,y,9%,$1\nwren,y,5%,$1\n"
NEW = "Spend,Model,Hits,Tier\n$1,wren,50%,x\n$2,heron,90%,x\n$4,plover,75%,x\n$3,tern,80%,x\n"
NEW += "$1,heron,9%,y\n$1,wren,5%,y\n"
WORK = (
    "--column",
    "rate=Hits",
    "--cost-is",
    "task",
    "--where",
    "Tier=x",
    "--exclude",
    "wren",
    "--discount",
    "heron=50",
)


def update(document, text=NEW):
    outcome = updated(document, read(text).document)
    report = Report(outcome.document, remarks=outcome.left_behind)
    return report, between(document.sources, outcome.document, report.analysis, outcome.left_behind)


def test_terms_filters_roles_and_assumptions_are_kept():
    report, _ = update(read(OLD, *WORK, "--wrong-cost", "2").document)
    assert ranked(report) == about({"heron": (0.9, 1), "tern": (0.8, 3), "plover": (0.75, 4)})
    assert (unranked(report), report.workload.wrong_cost) == ({"wren": "excluded by you"}, 2)


def test_what_changed_is_told():
    _, found = update(read(OLD, *WORK).document)
    assert (found.added, found.removed, found.previous_leader) == (["tern"], ["finch"], "finch")
    assert {(own.name, own.field) for own in found.changed} == {("heron", "cost_per_task"), ("plover", "success_rate")}
    assert "heron" in changes.summary(found)


def test_new_models_are_listed_best_first_with_their_places():
    report, found = update(read(OLD, *WORK).document, NEW + "$0,skua,95%,x\n$0.10,swift,60%,x\n")
    new = [text for kind, text in changes.details(found, report) if kind == "New"]
    assert new[:2] == ["swift, ranked 1, 60% on “Hits”", "tern, ranked 3, 80% on “Hits”"]
    assert new[2].startswith("skua, not ranked: ")


@pytest.mark.parametrize(
    ("cell", "name", "figures", "told"),
    [
        ((1, 3), "plover", (0.75, 0.5), False),
        ((0, 3), "heron", (0.9, 1), True),
        ((3, 3), "tern", (0.8, 3), True),
    ],
    ids=["unchanged cell", "repriced cell", "model gone"],
)
def test_an_edit_is_carried_over_or_listed(cell, name, figures, told):
    report, _ = update(editing.set_cells(read(OLD, *WORK).document, 0, {cell: "$0.50"}))
    assert ranked(report)[name] == figures
    assert any("not carried over" in sentence for sentence in said(report)) == told


def test_a_typed_quote_is_carried_over():
    document, (row,) = editing.insert_rows(read(OLD, *WORK).document, 0, 6)
    texts = dict(zip([(row, column) for column in range(4)], ["quote", "x", "85%", "$0.10"], strict=True))
    assert ranked(update(editing.set_cells(document, 0, texts))[0])["quote"] == (0.85, 0.1)


def test_a_newer_board_over_work_offers_to_update_it():
    def arrival(current, text):
        return arrivals.arrival(current.analysis, read(text).analysis, is_saved=False)

    assert arrival(read(OLD, *WORK), NEW) is Arrival.OFFER_UPDATE
    scores = read("Model,Accuracy\nheron,90%\nwren,50%\n")
    assert arrival(scores, "Model,Cost per task\nwren,$1\nheron,$2\n") is Arrival.JOIN


def test_two_documents_keep_both_their_terms():
    first = read("Model,Accuracy,Cost per task\na,50%,$2\nb,60%,$3\n", "--discount", "a=50", "--wrong-cost", "1")
    second = read("Model,Accuracy,Cost per task\nc,70%,$4\nd,9%,$1\n", "--exclude", "d", "--wrong-cost", "7")
    outcome = appended(first.document, second.document)
    report = Report(outcome.document, remarks=outcome.left_behind)
    assert ranked(report) == {"a": (0.5, 1), "b": (0.6, 3), "c": (0.7, 4)}
    assert report.workload.wrong_cost == 1
    assert any("The other document differs" in sentence for sentence in said(report))


def test_the_leader_after_an_update_is_the_rankings_own():
    board = "Model,Accuracy,Cost per task\nheron,90%,$1\nwren,50%,$0.10\n"
    report, found = update(read(board, "--wrong-cost", "0", "--review-cost", "5").document, board)
    assert (found.leader, next(iter(ranked(report)))) == ("heron", "heron")
    assert changes.summary(found).endswith(". heron still leads.")
    assert changes.summary(update(read(board).document, board)[1]).endswith("cost nothing, wren still leads.")
