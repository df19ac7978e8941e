import numpy as np
import pytest

from helpers import about, confirm, questions, ranked, read, unranked
from percorrect.core.errors import InputError
from percorrect.core.roles import Role
from percorrect.document import editing
from percorrect.edits import cells as edits
from percorrect.edits import saving, update
from percorrect.edits.replacing import replacements
from percorrect.export import text
from percorrect.interpret.calculated import Calculator
from percorrect.interpret.values import formulas
from percorrect.loading import files
from percorrect.report import method
from percorrect.report.report import Report

BOARD = (
    "Model\tAccuracy\tCost per task\tTools\tRuns\tOpen\tNote [1]\n"
    "a\t50%\t$0.10\t$0.20\t2\tyes\tfine\nb\t80%\t$1.00\t$0.125\t0\tno\t\nc\t90%\t$2.00\t\t4\tyes\t4.10\n"
)


def typed(report, formula, column=None):
    cells = report.document.sources[0].sheet.cells
    block = {(0, len(cells.columns) if column is None else column): formula}
    return Report(edits.write_data(report.document, report.analysis, 0, cells.row_ids(), cells.columns, block))


def shown(report, column=-1):
    grid = report.sources[0].grid
    return grid.column(grid.cells.columns[column]).texts()


def causes(report):
    sheet = report.document.sources[0].sheet
    faults = Calculator.for_rows(sheet, sheet.cells.row_ids()).values(sheet.cells.columns[-1]).faults
    return [fault and fault.cause for fault in faults]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=[Cost per task] + [tools]", ["$0.300", "$1.1250", ""]),
        ("=[Cost per task] / [Accuracy] - $1", ["-$0.80", "$0.25", "$1.22222222222"]),
        ("=[Tools] / [Cost per task]", ["2", "0.125", ""]),
        ("=1 - [@Accuracy]", ["50%", "20%", "10%"]),
        ("=[Accuracy] * 200", ["100", "160", "180"]),
        ("=-[Runs]^2 + 2*3^2 - 8/4/2", ["21", "17", "33"]),
        ("=[Accuracy] >= 80%", ["FALSE", "TRUE", "TRUE"]),
        ("=[Cost per task] + [Tools] = 0.3", ["TRUE", "FALSE", ""]),
        ("=IF([Runs] = 0, 0, 1 / [Runs])", ["0.5", "0", "0.25"]),
        ('=IF([Tools] = "", 0, [Tools]) * 2', ["$0.400", "$0.250", "0"]),
        ('=if([Note [1]] = "FINE", "a ""b""", [Note [1]])', ['a "b"', "", "4.10"]),
        ("=IF(AND([Open], NOT([Runs] > 2)), 1)", ["1", "FALSE", "FALSE"]),
        ("=OR([Open], [Runs]) + ABS(-1)", ["2", "1", "2"]),
        ("=MIN([Runs], 3) + MAX([Runs], 1, 0)", ["4", "1", "7"]),
        ("=SUM([Cost per task]:[Runs])", ["$2.3000", "$1.1250", ""]),
        ("=AVERAGE([Accuracy], 100%)", ["75%", "90%", "95%"]),
        ("=ROUND([Tools], 2)", ["$0.200", "$0.130", ""]),
        ("=ROUND([Runs] * 0 + 1,005; 2) + ROUND(-2,5)", ["-1.99"] * 3),
    ],
)
def test_a_formula_gives_what_a_spreadsheet_would_except_that_blank_is_never_zero(formula, expected):
    assert shown(typed(read(BOARD), formula)) == expected


@pytest.mark.parametrize(
    ("formula", "row", "code", "cause"),
    [
        ("=1 / [Runs] + 1", 1, "#DIV/0!", "It divides by zero."),
        ("=[Note [1]] * 2", 0, "#VALUE!", "“Note [1]” is not a number here."),
        ("=[Cost per task] + €1", 0, "#VALUE!", "It mixes amounts in different currencies."),
        ("=(0 - [Runs]) ^ 0.5", 0, "#NUM!", "The result is too large, or is no real number."),
    ],
)
def test_an_error_marks_its_cells_and_names_the_cause(formula, row, code, cause):
    report = typed(read(BOARD), formula)
    assert (shown(report)[row], causes(report)[row]) == (code, cause)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("=[Cots] + 1", "no column “Cots”"),
        ("=[Runs] +", "ends where it needs a number"),
        ("=([Runs]", r"ends where it needs “\)”"),
        ("=[Runs] [Runs]", "has a column where it needs an operator"),
        ("=VLOOKUP([Runs])", "“VLOOKUP” is no function"),
        ("=[Runs] * 1e999", "too large a number"),
        ("=IF([Runs])", "IF takes 2 or 3"),
        ("=[Runs] + __import__('os')", "has “_”"),
        ("=" + "(" * 99 + "[Runs]" + ")" * 99, "too deeply"),
        ("=[Runs]" + "+1" * 999, "too long"),
        ("=[Column 8] + 1", "its own column"),
    ],
)
def test_a_formula_that_cannot_work_is_refused_with_the_reason(formula, message):
    with pytest.raises(InputError, match=message):
        typed(read(BOARD), formula)


def test_the_longest_formula_is_worked_out():
    assert shown(typed(read(BOARD), "=[Runs]" + "+1" * 299))[0] == "301"


def as_cost(report):
    column = next(iter(report.document.sources[0].sheet.cells.formulas))
    return Report(report.document.with_role(0, column, Role.COST).with_sheet(0, cost_unit="task"))


def test_a_calculated_column_takes_a_role_and_stays_live_through_edits_saves_and_updates(tmp_path):
    before = read(BOARD)
    made = typed(before, "=[Cost per task] + [Tools]", 2)
    assert (shown(made, 2), ranked(made)) == (shown(before, 2), ranked(before))
    report = as_cost(made)
    assert ranked(report) == about({"a": (0.5, 0.3), "b": (0.8, 1.125)})
    assert "c" in unranked(report)
    report = Report(editing.set_cells(report.document, 0, {(2, 3): "$1", (-1, 3): "Search"}))
    assert ranked(report)["c"] == (0.9, 3)
    assert any("as =[Cost per task] + [Search]." in words for _, words in method.edits(report))
    saving.write(report.document, tmp_path / "work.percorrect")
    again = Report(files.open_paths([tmp_path / "work.percorrect"]))
    assert text.as_json(again) == text.as_json(report)
    newer = read("Tools\tModel\tAccuracy\tCost per task\n$5\ta\t50%\t$0.10\n$1\td\t60%\t$1\n").document
    carried = Report(update.updated(again.document, newer).document.with_sheet(0, cost_unit="task"))
    assert ranked(carried) == about({"a": (0.5, 5.1), "d": (0.6, 2)})


def test_a_calculated_cell_takes_no_value_and_a_deleted_input_is_an_error():
    report = as_cost(typed(read(BOARD), "=[Cost per task] + [Tools]"))
    for value in ("5", ""):
        with pytest.raises(InputError, match="calculated"):
            typed(report, value, 7)
    with pytest.raises(InputError, match="calculated"):
        edits.write_ranking(report.document, report.analysis, report.rows, [Role.COST], {(0, 0): "1"})
    with pytest.raises(InputError, match="its own column"):
        typed(typed(report, "=[Formula 1] * 2"), "=[Formula 2]", 7)
    broken = Report(editing.arrange_columns(report.document, 0, [0, 1, 2, 7]))
    assert (shown(broken), len(broken.ranking.order)) == (["#REF!"] * 3, 0)
    assert formulas.shown(broken.sources[0].grid.cells, 7) == "=[Cost per task] + [#REF!]"


def test_currencies_and_decimal_commas_carry_into_the_result():
    report = read("Model;Accuracy;Cost per task (EUR);Tools\na;50%;1,20;0,034\nb;60%;2,50;0,5\n")
    report = as_cost(typed(report, "=[Cost per task (EUR)] + [Tools]"))
    assert (ranked(report), report.currency) == (about({"a": (0.5, 1.234), "b": (0.6, 3)}), "EUR")


def test_a_log_s_outcome_can_be_calculated_and_what_it_uses_is_saved(tmp_path):
    rows = [f"m,t{n},true,0.1,{'paris' if n else 'rome'},Paris,private {n}" for n in range(4)]
    report = typed(read("\n".join(["model,task_id,passed,cost_usd,given,wanted,aside", *rows])), "=[given] = [wanted]")
    report = confirm(Report(report.document.with_role(0, 7, Role.OUTCOME)))
    saving.write(report.document, tmp_path / "work.percorrect")
    again = Report(files.open_paths([tmp_path / "work.percorrect"]))
    assert ranked(again) == ranked(report) == about({"m": (0.75, 0.1)})
    assert "aside" not in again.document.sources[0].sheet.cells.table.headers


def test_replacing_takes_text_as_it_is_and_can_want_whole_cells():
    grid = read("Model,Accuracy,Cost per task\nGPT-5,50%,$1\ngpt-5.1,60%,$2\ngpt-5x1,60%,$2\n").sources[0].grid
    scope = {0: np.arange(3)}
    assert replacements(grid, scope, "5.1", r"\1 é", whole=False) == {(1, 0): r"gpt-\1 é"}
    assert replacements(grid, scope, "gpt-5", "x", whole=True) == {(0, 0): "x"}


def test_our_own_csv_reopens_without_its_guards():
    report = read("Model\tAccuracy\tCost per task\n=cmd|x\t50%\t$1\n@home;=1\t60%\t$2\n-mini\t70%\t$3\n'tis\t80%\t$4\n")
    assert "'=cmd|x" in text.as_csv(report)
    again = read(text.as_csv(report), name="ranking.csv")
    assert not questions(again)
    assert set(ranked(again)) == {"=cmd|x", "@home;=1", "-mini", "'tis"}


def test_terminal_colours_are_no_part_of_a_name_in_json():
    assert set(ranked(read([{"model": "\x1b[1;32ma\x1b[0m", "accuracy": "50%", "cost per task": "$1"}]))) == {"a"}
