"""Small boards, and ways to edit and read their workbooks."""

import io
import random
import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pytest

from percorrect.core.model_id import ModelName
from percorrect.document.terms import Price
from percorrect.document.workload import Tokens
from percorrect.economics.chains import Check
from percorrect.export import workbook
from percorrect.loading import files
from percorrect.report.report import Report

SOFFICE = shutil.which("soffice") or shutil.which("libreoffice")
ENGINES = {"LibreOffice": SOFFICE, "Gnumeric": shutil.which("ssconvert")}
BOARD = """Model,Accuracy,Tasks,Total cost
Premium,90%,200,$120
Solid,80%,200,$16
Budget,50%,200,$2
Laggard,45%,200,$30
Unmetered,85%,200,subscription
Hopeless,0%,200,$1
Garbled,70%,200,lots
"""
# At a wrong-answer cost of zero every cost per correct is $0.20, though not in binary.
TIES = """Model,Accuracy,Cost per task
Half,50%,$0.1
Seventy,70%,$0.14
Twin,70%,$0.14
Thirty,30%,$0.06
Perfect,100%,$0.2
Last twin,70%,$0.14
"""
UNSETTLED = """Model,Accuracy,Cost
One,83.8% ± 1.2%,$552.67
Two,83.1% ± 1.1%,$2059.19
Three,60.4% ± 1.4%,$138.64
Four,70% ± 1%,
"""
EUROS = """Model,Accuracy,Cost per 1k tasks
Paris,72.5%,€40
Berlin,81.25%,€95
Rome,65%,€12
London,90%,£5
"""
ESTIMATED = """Model,Accuracy,Cost per task
gpt-4o,70%,
gpt-4o-mini,50%,
ours,60%,
metered,80%,$0.02
unknown,90%,
"""


def opened(text):
    return files.open_bytes(text.encode(), "board.csv")


def deciding():
    """A board with a baseline that is set aside, a volume, a free model and an excluded one."""
    document = opened(BOARD).with_workload(wrong_cost=0.5, volume=10_000.0, min_rate=0.48)
    document = document.with_terms(baseline=ModelName("Laggard"), switching_cost=3_000.0)
    document = document.with_model_terms([ModelName("Unmetered")], free=True)
    return document.with_model_terms([ModelName("Premium")], excluded=True)


def euros():
    """A board in two currencies, with the rate between them."""
    return opened(EUROS).with_terms(currency="EUR", exchange={"GBP": 1.2})


def estimated():
    """Measured costs beside estimates from the list and from the buyer's own price."""
    document = opened(ESTIMATED).with_workload(tokens=Tokens(2000, 500, 1000), wrong_cost=0.01)
    return document.with_terms(prices={"ours": Price(1, 4)}, vendor_discounts={"OpenAI": 0.1})


def pilot():
    """A run table with retries, categories and a chain."""
    draw, lines = random.Random(1), ["model,category,task_id,attempt,passed,cost_usd"]
    for model, skill, cost in (("small", 0.3, 0.01), ("medium", 0.55, 0.04), ("large", 0.8, 0.2)):
        for task in range(30):
            for attempt in (1, 2, 3):
                passed = draw.random() < skill
                lines.append(f"{model},{('code', 'prose')[task % 2]},t{task},{attempt},{passed},{cost * attempt}")
                if passed:
                    break
    document = opened("\n".join(lines)).with_workload(wrong_cost=0.3)
    return replace(document, check=Check(0.0, 0.1)).with_chains([(ModelName("small"), ModelName("large"))])


def converted(paths, ending):
    """What LibreOffice makes of some files."""
    folder = paths[0].parent / "out"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [SOFFICE, profile, "--headless", "--convert-to", ending, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [folder / f"{path.stem}.{ending}" for path in paths]


def saved_by(engine, paths):
    """Workbooks that a spreadsheet program has worked out and saved."""
    if not ENGINES[engine]:
        pytest.skip(f"{engine} is not installed")
    if engine == "LibreOffice":
        return converted(paths, "xlsx")
    saved = [path.with_suffix(".gnumeric.xlsx") for path in paths]
    for source, target in zip(paths, saved, strict=True):
        subprocess.run([ENGINES[engine], "--recalc", source, target], check=True, capture_output=True, timeout=600)
    return saved


def lines(sheet):
    """Each row's filled cells."""
    rows = ([cell for cell in row if cell not in (None, "", " ")] for row in sheet.iter_rows(values_only=True))
    return [row for row in rows if row]


def exported(document):
    return workbook.build(Report(document))


def load(data, *, results=True):
    return openpyxl.load_workbook(io.BytesIO(data), data_only=results)


def named(book, name):
    """The cells that a name stands for."""
    ((sheet, cells),) = book.defined_names[name].destinations
    found = book[sheet][cells]
    return [row[0] for row in found] if isinstance(found, tuple) else [found]


def edited(data, settings=(), cells=()):
    """A workbook with named cells changed, and with (range, model) cells. Saving drops every stored result."""
    book = load(data, results=False)
    for name, value in dict(settings).items():
        named(book, name)[0].value = value
    models = [cell.value for cell in named(book, "Models")]
    for (name, model), value in dict(cells).items():
        named(book, name)[models.index(model)].value = value
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def table(sheet):
    """A sheet's main table: each heading's cells, without the lines that are not a model's."""
    top = next(cell.row for cell in sheet["A"] if cell.value in ("#", "Model"))
    header, *rows = sheet.iter_rows(min_row=top, values_only=True)
    rows = [row for row in rows if row[0] not in (None, "") and any(cell not in (None, "") for cell in row[1:])]
    return {heading: [row[place] for row in rows] for place, heading in enumerate(header) if heading}


def words(sheet):
    return "\n".join(cell for row in sheet.iter_rows(values_only=True) for cell in row if isinstance(cell, str))
