"""After an edit, what is kept of the earlier analysis gives the same as reading everything anew."""

import gc
import random
import weakref
from dataclasses import replace

import pytest

from helpers import about, ranked, read
from percorrect.core import cores
from percorrect.core.roles import Role
from percorrect.core.table import Column
from percorrect.document import editing
from percorrect.export import text
from percorrect.report.report import Report

LOG = {
    "model": ["a", "b", "c", "C", "d", ""],
    "category": ["x", "y", ""],
    "task_id": ["t0", "t1", "t7", "new", ""],
    "attempt": ["1", "2", "3"],
    "passed": ["true", "false", ""],
    "cost_usd": ["0.5", "0", "", "€2", "oops"],
    "latency_s": ["3", ""],
}
BOARD = {
    "Model": ["m1", "M2", "other", ""],
    "Accuracy": ["10%", "99%", "0%", "", "3/4"],
    "Total cost": ["$4", "0", "", "€3", "$0.02/task", "free"],
    "Tasks": ["50", "", "200"],
    "Vendor": ["North", "", "-"],
}


def log(draw):
    rows = [
        [model, "xy"[task % 2], f"t{task}", attempt, draw.random() < 0.5, draw.randint(1, 99) / 100, draw.randint(1, 9)]
        for model in "abc"
        for task in range(8)
        for attempt in range(1, draw.randint(2, 3))
    ]
    if draw.random() < 0.5:
        draw.shuffle(rows)
    return LOG, rows


def board(draw):
    return BOARD, [[f"m{n}", f"{draw.randint(5, 95)}%", f"${draw.randint(1, 99)}", 200, "South"] for n in range(8)]


def csv(headers, rows):
    return "\n".join(",".join(map(str, row)) for row in [list(headers), *rows])


def anew(document):
    """With columns that remember nothing."""
    cells = document.sources[0].sheet.cells
    table = replace(cells.table, columns=tuple(Column(*own.pieces) for own in cells.table.columns))
    return Report(document.with_sheet(0, cells=replace(cells, table=table)))


@pytest.mark.parametrize("make", [log, board])
@pytest.mark.parametrize("seed", range(6))
def test_edits_and_undos_give_what_a_fresh_reading_gives(make, seed):
    draw = random.Random(seed)
    values, rows = make(draw)
    report = read(csv(values, rows), *(["--common-tasks"] if seed % 2 and make is log else []))
    history = [report.document]
    for _ in range(14):
        column = draw.randrange(len(values))
        typed = {(draw.randrange(len(rows)), column): draw.choice(list(values.values())[column])}
        history.append(draw.choice(history) if draw.random() < 0.2 else editing.set_cells(history[-1], 0, typed))
        report = Report(history[-1], report.analysis)
        assert text.as_json(report) == text.as_json(anew(history[-1]))


def test_the_attempt_column_can_lose_its_role_and_have_it_back():
    before = read("model,task_id,attempt,passed,cost_usd\na,t1,2,true,1\na,t1,1,false,1\na,t2,1,false,4\n")
    without = Report(before.document.with_role(0, 2, Role.IGNORE), before.analysis)
    assert text.as_json(without) == text.as_json(anew(without.document))
    assert ranked(Report(before.document, without.analysis)) == about({"a": (0.5, 3)})


def test_only_the_edited_model_is_added_up_again():
    before = read(csv(*log(random.Random(0))))
    cells = before.document.sources[0].sheet.cells
    after = Report(editing.set_cells(before.document, 0, {(2, 5): "9"}), before.analysis)
    pairs = zip(before.candidates.names, before.candidates.results, after.candidates.results, strict=True)
    assert [name for name, old, new in pairs if old is not new] == [cells.text(2, 0)]


def test_several_cores_give_what_one_gives(monkeypatch):
    content = csv(*log(random.Random(1)))
    alone = text.as_json(read(content))
    for name, value in (("_MANY_ROWS", 0), ("_ROWS_EACH", 0), ("_WORKERS", 2)):
        monkeypatch.setattr(cores, name, value)
    assert text.as_json(read(content)) == alone


def test_what_a_column_remembers_does_not_keep_it_alive():
    report = read(csv(*log(random.Random(2))) + "\n,x,t1,1,true,0.5,1")
    report = Report(editing.set_cells(report.document, 0, {(2, 5): "9", (3, 2): "t3"}), report.analysis)
    columns = list(map(weakref.ref, report.document.sources[0].sheet.cells.table.columns))
    del report
    gc.collect()
    assert [own() for own in columns] == [None] * len(LOG)
