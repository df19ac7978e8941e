import io
import json
import zipfile
from pathlib import Path

import pytest

from helpers import about, notice, ranked, unranked
from percorrect.core.errors import InputError
from percorrect.document import storage
from percorrect.edits import saving
from percorrect.export.text import as_json
from percorrect.loading import files
from percorrect.report.plan import Plan
from percorrect.report.report import Report

# Each file in this folder was saved by a release, and must open, whole, in every later one: never regenerate them.
VERSION_1 = Path(__file__).parents[1] / "documents" / "version-1.percorrect"


def altered(change, path=VERSION_1):
    out = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(out, "w") as new:
        description = json.loads(old.read("percorrect.json"))
        change(description)
        for name in old.namelist():
            new.writestr(name, json.dumps(description) if name == "percorrect.json" else old.read(name))
    return out.getvalue()


def test_a_version_1_document_opens_whole():
    report = Report(files.open_paths([VERSION_1]))
    result = json.loads(as_json(report))
    assert (result["wrong_cost"], result["basis"], report.assumptions.confidence) == (2, "task", 0.95)
    assert {row["name"]: (row["success_rate"], row["cost_per_task"]) for row in result["ranking"]} == {
        "cheap → dear": pytest.approx((0.725, 0.001 + 0.01 + 0.45 * 0.03)),
        "4.10": pytest.approx((0.8, 0.2)),
        "typed": pytest.approx((0.9, 0.45)),
        "local": pytest.approx((0.55, 0)),
        "dear": pytest.approx((0.75, 0.03)),
        "cheap": pytest.approx((0.5, 0.001)),
    }
    assert {row["name"]: row["reason"] for row in result["unranked"]} == {
        "banned": "excluded by you",
        "weak": "below the minimum success rate of 30.0%",
    }
    assert report.name(report.ranking.baseline) == "4.10"
    assert (report.assumptions.volume, report.assumptions.switching_cost) == (1000, 50)
    assert [sheet.cells.table.name for sheet in report.document.sources[0].sheets] == ["Old", "New"]
    assert report.document.sources[0].sheet.cells.original(0, 3) == "$30"


def test_saving_again_changes_nothing(tmp_path):
    storage.write(files.open_paths([VERSION_1]), tmp_path / "again.percorrect")
    before, after = (Report(files.open_paths([path])) for path in (VERSION_1, tmp_path / "again.percorrect"))
    assert as_json(after) == as_json(before)
    assert after.document.sources[0].files == before.document.sources[0].files


def test_a_newer_version_says_so():
    with pytest.raises(InputError, match=r"saved by a newer percorrect \(format 3"):
        files.open_bytes(altered(lambda file: file.update(version=3)), "work.percorrect")


@pytest.mark.parametrize(
    "change",
    [
        lambda file: file.pop("document"),
        lambda file: file["document"]["assumptions"].update(wrong_cost="a lot"),
        lambda file: file["document"]["assumptions"].update(basis="week"),
        lambda file: file["document"]["sources"][0].update(chosen=7),
        lambda file: file["document"]["sources"][1]["sheets"][0]["cells"].update(rows=[[0, 999]]),
        lambda file: file["document"]["sources"][1]["sheets"][0].update(roles={"0": "chef"}),
    ],
)
def test_a_description_that_does_not_fit_is_damage(change):
    with pytest.raises(InputError, match="damaged"):
        files.open_bytes(altered(change), "work.percorrect")


def test_a_file_cut_off_anywhere_is_damage():
    whole = VERSION_1.read_bytes()
    for end in range(0, len(whole), 211):
        with pytest.raises(InputError, match="damaged"):
            files.open_bytes(whole[:end], "work.percorrect")


@pytest.mark.parametrize("name", ["version-2.percorrect", "workbook-2.xlsx"])
def test_a_plan_saved_by_version_0_2_0_opens(name):
    plan = Plan(Report(files.open_paths([VERSION_1.with_name(name)])))
    assert (plan.names, plan.models(0), plan.models(1)) == (["Support", "Tools"], "small", "58% large and 42% small")
    assert (plan.total.cost, plan.today.cost) == pytest.approx((750 + 450 + 10_000 * (0.45 - 0.325 * 7 / 12), 2800))
    assert (plan.report.document.cover.title, plan.reports[1].workload.min_rate) == ("Choice of models", 0.4)


def test_version_2_keeps_what_no_figure_shows():
    document = files.open_paths([VERSION_1.with_name("version-2.percorrect")])
    terms, (support, tools) = document.terms, document.workloads
    assert (document.active, tools.harm.cost, tools.confidence, support.tokens) == (1, 10, 0.95, (2000, 500, 100))
    assert (terms.switching_cost, terms.approved_vendors, terms.exchange) == (300, ("Acme", "Bolt"), {"EUR": 1.1})
    assert (terms.prices["ours"].output, [own.note for own in terms.models.values()]) == (4, ["No longer sold"])
    assert document.cover.sources == {"board.csv": ("Our trial", "https://example.com/trial")}


def test_version_1_terms_follow_labels_that_are_now_shortened_masked_or_divided(tmp_path):
    """The figures are those that 0.1.0 gives, where the two hosts of plover are one candidate."""
    report = Report(files.open_paths([VERSION_1.with_name("version-1-prompts.percorrect")]))
    kind, terse = "You are a… #3310cdb466da", "You are a… #980a6938ca97"
    assert ranked(report) == about(
        {
            f"heron ({kind})": (0.5, 0.01),
            f"heron ({terse})": (0.625, 0.01),
            f"heron ({kind}) → heron ({terse})": (0.625, 0.015),
            f"wren ({kind})": (0.75, 0.04),
            f"lark ({kind})": (0.375, 0),
            f"plover ({terse}, groq)": (0.75, 0.08),
            f"plover ({terse}, together)": (0.75, 0.08),
            f"https://llm.example.com/v1#b3c3b25b5361 ({terse})": (0.25, 0.02),
        }
    )
    assert unranked(report) == {f"wren ({terse})": "excluded by you"}
    assert report.name(report.ranking.baseline) == f"wren ({kind})"
    saving.write(report.document, again := tmp_path / "again.percorrect")
    assert as_json(Report(files.open_paths([again]))) == as_json(report)
    with zipfile.ZipFile(again) as saved:
        assert b"secret" not in saved.read("percorrect.json").lower()


def test_a_version_1_baseline_that_is_now_two_candidates_is_not_guessed():
    def with_plover_today(file):
        file["document"]["assumptions"]["baseline"] = list(file["document"]["choices"]["discounts"])[1]

    content = altered(with_plover_today, VERSION_1.with_name("version-1-prompts.percorrect"))
    assert notice(Report(files.open_bytes(content, "work.percorrect")), "plover, could be any of 2")
