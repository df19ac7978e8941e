"""Prompts that serve as a log's task ids or variants are not written down."""

import pytest

from helpers import SECRET, assert_no_secret, ranked, read, said
from percorrect.edits import merge, saving
from percorrect.export import text
from percorrect.loading import files
from percorrect.report.report import Report

QUESTIONS = [f"Refund customer {SECRET} number {{}}", f"请给这位客户退款并且通知他的银行{SECRET}{{}}"]


def log(question, models=("heron", "wren")):
    rows = (
        f"{model},{question.format(task)},{task % len(model) > 0},0.0{len(model)}"
        for model in models
        for task in range(12)
    )
    return "\n".join(["model,question,passed,cost", *rows])


def reopened(document, folder):
    left_out = saving.write(document, path := folder / "log.percorrect")
    return Report(files.open_paths([path])), left_out


@pytest.mark.parametrize("question", QUESTIONS, ids=["words", "letters"])
def test_a_task_id_that_is_a_prompt_is_saved_as_a_digest(tmp_path, question):
    report = read(log(question))
    again, left_out = reopened(report.document, tmp_path)
    assert_no_secret(again)
    assert (ranked(again), left_out) == (ranked(report), ["question"])


def test_a_newer_log_finds_the_tasks_of_a_saved_one(tmp_path):
    saved, _ = reopened(read(log(QUESTIONS[0])).document, tmp_path)
    both = Report(merge.appended(saved.document, read(log(QUESTIONS[0], ["plover"])).document).document)
    assert set(ranked(both)) == {"heron", "wren", "plover"}
    assert not [own for own in said(both) if "different tasks" in own]


@pytest.mark.parametrize(("question", "kept"), [(QUESTIONS[0], True), ("invoice {} refund", False)])
def test_short_ids_and_a_kept_column_stay(tmp_path, question, kept):
    again, left_out = reopened(saving.keeping(read(log(question)).document, 0, 1, kept=kept), tmp_path)
    assert (again.document.sources[0].sheet.cells.text(0, 1), left_out) == (question.format(0), [])


def test_a_variant_that_is_a_prompt_is_named_by_its_first_words(tmp_path):
    prompts = [f"You are a {manner} clerk at {SECRET} and must never promise a refund" for manner in ("kind", "terse")]
    rows = (f"heron,{prompt},t{task},{task > place},0.01" for place, prompt in enumerate(prompts) for task in range(6))
    report = read("\n".join(["model,system_prompt,task_id,passed,cost", *rows]))
    again, _ = reopened(report.document, tmp_path)
    assert_no_secret(again)
    assert SECRET not in text.as_json(report)
    assert [name.partition("…")[0] for name in ranked(report)] == ["heron (You are a"] * 2
    assert ranked(again) == ranked(report)
