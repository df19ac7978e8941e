"""Marked secrets are planted in every position of a log, and must be found in nothing that is written."""

import csv
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from helpers import confirm, questions, ranked, read, write
from percorrect import export
from percorrect.core.credentials import masked
from percorrect.core.errors import InputError
from percorrect.core.roles import Role
from percorrect.document import editing
from percorrect.edits import saved_cells, saving
from percorrect.edits.saved_cells import Fate
from percorrect.export import text
from percorrect.loading import files
from percorrect.report.report import Report

MARK = "ZQXJ"
KEY = f"sk-proj-{MARK}0123456789abcdefXYZ"


def attempts():
    for model, cost in ((f"https://me:{MARK}pw@one.example/v1?api_key={MARK}url", 0.01), ("large", 0.05)):
        for task in range(12):
            failed = task % (3 if cost < 0.02 else 6) == 0
            yield {
                "model": model,
                "task_id": f"https://tasks.example/t?id={task}&token={MARK}task",
                "category": "easy" if task % 2 else f"hard {KEY}",
                "passed": f"Error: {MARK}outcome" if task == 6 else not failed,
                "cost_usd": f"{cost} ({MARK}remark)" if task == 1 else cost,
                "latency": f"gave up {MARK}latency" if task == 2 else 1.5,
                "error": f"429 Too Many Requests for {MARK}error {task}" if task in (0, 6) else "",
                "prompt": f"Tell me {MARK}prompt {task}",
                "customer_words": f"My account is {MARK}unlisted {task}",
                "api_key": f"{MARK}shortkey",
                "Authorization": f"Bearer {MARK}header",
                "card": "4929123456781234",
                f"note for {MARK}heading": "some words",
                f"quota of {KEY}": 7,
                "retries_left": f"{MARK}stray" if task == 3 else 2,
                "streamed": True,
                "finished": "2025-03-04T10:00:00Z",
            }


def as_csv(rows):
    rows, out = list(rows), io.StringIO()
    writer = csv.DictWriter(out, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def as_workbook():
    book, rows = openpyxl.Workbook(), list(attempts())
    for row in ([f"Run by {MARK}caption. Costs are in EUR."], [], list(rows[0]), *(list(own.values()) for own in rows)):
        book.active.append(row)
    settings = book.create_sheet("Settings")
    for row in (["Setting", "Holds"], [f"{MARK}setting", f"{MARK}value"], ["region", f"{MARK}region"]):
        settings.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


LOGS = {
    "log.csv": as_csv(attempts()),
    "broken.csv": as_csv(attempts()) + f"{MARK}shifted," * 19 + "x\n",
    "log.jsonl": "\n".join(json.dumps(row | {"request": {"headers": {"x-key": MARK}}}) for row in attempts()),
    "log.json": json.dumps({"config": {"password": f"{MARK}config"}, "results": list(attempts())}),
    "log.xlsx": as_workbook(),
}


def everything_in(data):
    """All the text of a file, with archives unpacked and Parquet decoded."""
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            return "\n".join(name + everything_in(packed.read(name)) for name in packed.namelist())
    decoded = pyarrow.parquet.ParquetFile(pa.BufferReader(data)).read().to_pydict() if data.startswith(b"PAR1") else ""
    return f"{data.decode(errors='replace')}{decoded}"


def leaks(report, folder):
    written = {"terminal": text.as_table(report)}
    for ending in export.ENDINGS:
        export.write(report, folder / f"out{ending}")
        written[ending] = everything_in((folder / f"out{ending}").read_bytes())
    found = (
        (name, own.casefold().find(mark), own) for name, own in written.items() for mark in (MARK.lower(), "49291234")
    )
    return {name: own[max(0, at - 30) : at + 30] for name, at, own in found if at >= 0}


def reopened(document, folder):
    saving.write(document, folder / "work.percorrect")
    return Report(files.open_paths([folder / "work.percorrect"]))


def column(document, header):
    return document.sources[0].sheet.cells.table.headers.index(header)


def saved_table(report):
    table = report.document.sources[0].sheet.cells.table
    return dict(zip(table.headers, (own.texts() for own in table.columns), strict=True))


@pytest.mark.parametrize("name", LOGS)
def test_no_secret_reaches_any_output_and_the_figures_survive(name, tmp_path):
    opened = read(LOGS[name], "--wrong-cost", "1", name=name)
    assert questions(reopened(opened.document, tmp_path)) == questions(opened)
    report = confirm(opened)
    assert set(ranked(report)) == {"https://one.example/v1", "large"}
    assert leaks(report, tmp_path) == {}
    again = reopened(report.document, tmp_path)
    assert text.as_json(again) == text.as_json(report)
    assert saved_table(reopened(again.document, tmp_path)) == saved_table(again)


def test_edits_deletions_and_filters_leak_nothing_either(tmp_path):
    document = read(LOGS["log.csv"]).document
    error, words, model = (column(document, header) for header in ("error", "customer_words", "model"))
    cells = {(1, words): f"{MARK}typed", (0, error): f"{MARK}other", (2, model): "large", (-1, words): f"{MARK}title"}
    document = editing.delete_rows(editing.set_cells(document, 0, cells), 0, np.array([6]))
    shown = [own for own in document.sources[0].sheet.cells.columns if own != column(document, "api_key")]
    report = confirm(Report(editing.arrange_columns(document, 0, shown)))
    assert leaks(report, tmp_path) == {}
    assert ranked(reopened(report.document, tmp_path)) == ranked(report)
    filtered = Report(report.document.with_filter(0, error, ("", f"429 Too Many Requests for {MARK}error 0")))
    assert ranked(reopened(filtered.document, tmp_path)) == ranked(filtered) != ranked(report)
    assert leaks(confirm(filtered), tmp_path) == {}


def test_figures_flags_dates_and_kinds_of_error_are_saved(tmp_path):
    saved = saved_table(reopened(read(LOGS["log.csv"]).document, tmp_path))
    assert saved["error"][:2] == ["rate limit", ""]
    assert saved["retries_left"][2:4] == ["2", "(not saved)"]
    assert (saved["streamed"][0], saved["finished"][0]) == ("True", "2025-03-04T10:00:00Z")
    assert not saved.keys() & {"customer_words", "api_key", "Authorization", "card"}


def test_a_column_that_is_kept_filtered_or_given_a_role_is_saved(tmp_path):
    document = read(LOGS["log.csv"]).document
    words = column(document, "customer_words")
    for changed in (
        saving.keeping(document, 0, words, kept=True),
        document.with_filter(0, words, (f"My account is {MARK}unlisted 1",)),
        document.with_role(0, words, Role.CATEGORY),
    ):
        again = reopened(reopened(changed, tmp_path).document, tmp_path)
        assert saved_table(again)["customer_words"][1] == f"My account is {MARK}unlisted 1"
        assert ranked(confirm(again)) == ranked(confirm(Report(changed)))


def test_a_log_without_an_outcome_is_a_log_all_the_same(tmp_path):
    calls = [{"model": "ab"[n % 2], "cost": 0.01, "input_tokens": 9, "words": f"{MARK} {n}"} for n in range(12)]
    document = read(as_csv(calls), name="spend.csv").document
    assert len(questions(reopened(document, tmp_path))) == len(questions(Report(document)))
    assert MARK not in everything_in((tmp_path / "work.percorrect").read_bytes())


def test_a_log_with_a_row_for_each_metric_keeps_its_rows_apart(tmp_path):
    rows = [
        {
            "model": model,
            "task_id": f"t{task}",
            "words": f"{MARK} {model} {task} {again}",
            "metric": metric,
            "value": value,
        }
        for model in "ab"
        for task in range(4)
        for again in range(2)
        for metric, value in (("passed", (task + again) % 2), ("cost_usd", 0.1 + again))
    ]
    report = confirm(read(as_csv(rows), name="long.csv"))
    assert ranked(reopened(report.document, tmp_path)) == ranked(report)
    assert MARK not in everything_in((tmp_path / "work.percorrect").read_bytes())


def test_what_the_text_round_a_log_says_of_prices_is_saved_without_the_text(tmp_path):
    header = "model,task_id,passed,input_tokens,output_tokens,input price,output price\n"
    source = read(header + "a,t1,true,10,10,1,2\na,t2,false,10,10,1,2\n").document.sources[0]
    table = replace(source.sheet.cells.table, context=f"For {MARK}, prices are in EUR per 1,000 tokens.")
    document = read(header + "a,t1,true,1,1,1,1\n").document.with_source(0, source)
    document = document.with_sheet(0, cells=replace(source.sheet.cells, table=table))
    again = reopened(document, tmp_path)
    assert questions(again) == questions(Report(document))
    assert text.as_json(confirm(again)) == text.as_json(confirm(Report(document)))
    assert again.document.sources[0].sheet.cells.table.context == "Costs are in EUR.\nPrices are per 1,000 tokens."


def test_a_leaderboard_is_saved_whole(tmp_path):
    board = "Model,Accuracy,Cost per task,Notes\na,50%,$1,https://a.example/?page=2\nb,60%,$2,ask for a quote\n"
    assert saved_table(reopened(read(board).document, tmp_path))["Notes"] == [
        "https://a.example/?page=2",
        "ask for a quote",
    ]


def test_urls_that_name_different_models_stay_different():
    one, other, same = (f"https://host/v1?model={model}&key={key}" for model, key in ("a1", "b1", "a2"))
    assert masked(one) == masked(same) == masked(masked(one)) != masked(other)
    assert masked("openai:chat (http://u:p@w@host:80/v1?sig=1)") == "openai:chat (http://host:80/v1)"
    assert [masked(name) for name in ("task-0123456789abcdef01", "hf_llama", "a?b")] == [
        "task-0123456789abcdef01",
        "hf_llama",
        "a?b",
    ]


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ("Request timed out", "timeout"),
        ("RateLimitError", "rate limit"),
        ("None", "None"),
        ("oh no", "error"),
    ],
)
def test_an_error_is_saved_as_its_kind(error, kind):
    assert saved_cells.cell(Fate.KINDS, error) == kind == saved_cells.cell(Fate.KINDS, kind)


def test_an_export_does_not_replace_a_file_that_it_was_read_from(tmp_path):
    folder = write(tmp_path, {"runs.csv": LOGS["log.csv"]})
    with pytest.raises(InputError, match=r"runs\.csv is an input"):
        export.write(confirm(Report(files.open_paths([folder]))), folder / "runs.csv")
    assert (folder / "runs.csv").read_text() == LOGS["log.csv"]


def test_files_that_share_a_name_leave_no_local_path(tmp_path):
    log = "task_id,passed,cost_usd\nt1,true,1\nt2,{},1\n"
    named = {
        f"{MARK}-client/pilots/first/log.csv": log.format("true"),
        f"{MARK}-home/old/second/log.csv": log.format("false"),
    }
    report = confirm(Report(files.open_paths([write(tmp_path, named) / name for name in named])))
    assert len(ranked(report)) == 2
    assert leaks(report, tmp_path) == {}
