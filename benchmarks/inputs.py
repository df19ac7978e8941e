"""Inputs for the benchmark, drawn afresh from a seed."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import xlsxwriter

# About what a browser writes on each element of a copied table.
STYLE = "box-sizing: border-box; color: rgb(92, 89, 98); font-family: system-ui, sans-serif; padding: 4px 8px; " * 2
LISTED = [
    *("gpt-5", "gpt-5-mini", "gpt-4.1", "o3", "claude-sonnet-4-5", "claude-opus-4-1", "claude-haiku-4-5"),
    *("gemini-2.5-pro", "gemini-2.5-flash", "deepseek-chat"),
]


def board(models: int, random: np.random.Generator) -> pd.DataFrame:
    """Dearer models tend to be more accurate."""
    cost = random.lognormal(3, 1.3, models)
    rate = 1 / (1 + np.exp(-(0.55 * np.log(cost) - 1.6 + random.normal(0, 0.7, models))))
    return pd.DataFrame(
        {
            "Model": [f"vendor-{n % 37} model {n}" for n in range(models)],
            "Accuracy": np.maximum(rate, 0.01).round(3),
            "Total cost": (cost + 0.5).round(2),
            "Tasks": 500,
            "Organisation": [f"Vendor {n % 37}" for n in range(models)],
            "Date": (np.datetime64("2026-01-01") + random.integers(0, 80, models)).astype(str),
        }
    )


def printed(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(
        Accuracy=frame["Accuracy"].map("{:.1%}".format), **{"Total cost": frame["Total cost"].map("${:,.2f}".format)}
    )


def write_board(path: Path, models: int, random: np.random.Generator) -> None:
    frame = board(models, random)
    if path.suffix == ".csv":
        printed(frame).to_csv(path, index=False)
    elif path.suffix == ".html":
        ticks = f'<div class="tick" style="{STYLE}"></div>' * 4
        rows = (
            "".join(f'<td style="{STYLE}"><span>{c}</span>{ticks}</td>' for c in r) for r in printed(frame).to_numpy()
        )
        head = "".join(f"<th>{title}</th>" for title in frame)
        path.write_text(f"<table><tr>{head}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            formats = {
                "Accuracy": book.add_format({"num_format": "0.0%"}),
                "Total cost": book.add_format({"num_format": "$0.00"}),
            }
            for place, title in enumerate(frame):
                sheet.write(0, place, title)
                sheet.write_column(1, place, frame[title].tolist(), formats.get(title))


def write_benchmarks(path: Path, models: int, random: np.random.Generator) -> None:
    """The same models on benchmarks a, b and c."""
    first = printed(board(models, random))
    parts = [first, *(printed(board(models, random)).assign(Model=first["Model"]) for _ in range(2))]
    pd.concat([part.assign(Benchmark=name) for part, name in zip(parts, "abc", strict=True)]).to_csv(path, index=False)


def write_halves(folder: Path, models: int, random: np.random.Generator) -> dict[str, Path]:
    """A board's scores, costs and token prices as tables of their own, and its scores with the prices."""
    frame = printed(board(models, random))
    price = random.lognormal(0, 1, models) + 0.05
    titles = ["Input price per 1M tokens", "Output price per 1M tokens"]
    frame[titles] = np.char.mod("$%.2f", np.column_stack([price, 4 * price]))
    shuffled = frame.sample(frac=1, random_state=random)
    tables = {
        "scores": frame[["Model", "Accuracy", "Tasks"]],
        "costs": shuffled[["Model", "Total cost"]],
        "prices": shuffled[["Model", *titles]],
        "scores and prices": frame[["Model", "Accuracy", "Tasks", *titles]],
    }
    paths = {name: folder / f"{models:,} {name}.csv" for name in tables}
    for name, table in tables.items():
        table.to_csv(paths[name], index=False)
    return paths


def write_newer(path: Path, models: int, random: np.random.Generator) -> None:
    """A later edition of a board: a tenth of its models have gone, as many are new, and every figure has moved."""
    printed(board(models + models // 10, random))[models // 10 :].to_csv(path, index=False)


def write_wide(path: Path, models: int, columns: int, random: np.random.Generator) -> None:
    """A board with a figure for each of many items beside it."""
    frame = printed(board(models, random))
    items = random.integers(1, 5000, (models, columns - frame.shape[1]))
    frame.join(pd.DataFrame(items).add_prefix("Item ")).to_csv(path, index=False)


def attempts(rows: int, models: int, repeats: int, random: np.random.Generator) -> pa.Table:
    """Every model on every task, several times over."""
    tasks = rows // models // repeats
    model, task, run = (axis.ravel() for axis in np.indices((models, tasks, repeats)))
    skill, hardness = np.sort(random.normal(0.6, 0.9, models)), random.normal(0, 1.5, tasks)
    sent, written = random.integers(500, 9000, len(task)), random.integers(50, 2500, len(task))

    def named(names: list[str], codes: np.ndarray) -> pa.Array:
        return pa.array(names).take(codes)

    return pa.table(
        {
            "model": named([f"model-{n}" for n in range(models)], model),
            "category": named(["coding", "extraction", "maths", "support", "search"], task % 5),
            "task_id": named([f"task-{n}" for n in range(tasks)], task),
            "trial": run + 1,
            "passed": random.random(len(task)) < 1 / (1 + np.exp(hardness[task] - skill[model])),
            "cost_usd": ((sent + 5 * written) * np.exp(skill[model] * 1.4) / 1e6).round(6) + 0.0,
            "input_tokens": sent,
            "output_tokens": written,
        }
    )


def as_served(table: pa.Table, random: np.random.Generator) -> pa.Table:
    """Ten models' attempts as a service logs them: listed models, in order of time, with ids, latencies and errors."""
    size, names = len(table), pa.array([f"model-{n}" for n in range(len(LISTED))])
    table = table.take(random.permutation(size))
    models = pa.array(LISTED).take(pc.index_in(table["model"], names))
    gaps = random.integers(1, 3000, size).astype("timedelta64[ms]")
    more = {
        "timestamp": (np.datetime64("2026-03-01T00:00:00.000") + np.cumsum(gaps)).astype(str),
        "request_id": np.char.mod("req_%016x", random.integers(2**62, size=size)),
        "latency_ms": random.integers(200, 30_000, size),
        "error": np.where(random.random(size) < 0.002, "RateLimitError", ""),
    }
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | {"model": models} | more)


def with_prompts(table: pa.Table, random: np.random.Generator) -> pa.Table:
    """With a prompt and an answer of about 900 bytes each, with accents, quotation marks and line breaks."""
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = ["".join(random.choice(letters, random.integers(2, 9))) for _ in range(1000)]
    words += ["café", "“so”", "→", '"no,"', "end.\n"]
    paragraphs = pa.array([" ".join(random.choice(words, 150)) for _ in range(2000)])
    for name in ("prompt", "answer"):
        numbers = pa.array(np.arange(len(table))).cast(pa.string())
        text = paragraphs.take(random.integers(len(paragraphs), size=len(table)))
        table = table.append_column(name, pc.binary_join_element_wise(numbers, text, ". "))
    return table


def write_calculated(path: Path, log: Path) -> None:
    """A saved log whose cost is a calculated column."""
    from percorrect.core.roles import Role
    from percorrect.document import editing
    from percorrect.edits import calculated, saving
    from percorrect.loading import files

    document = files.open_paths([log])
    document, column = editing.insert_column(document, 0, 0, "with tax")
    document = calculated.with_formula(document, 0, column, "=[cost_usd] * 1.2")
    saving.write(document.with_role(0, column, Role.COST), path)


def write_attempts(path: Path, table: pa.Table) -> None:
    if path.suffix == ".csv":
        quoting = "needed" if "prompt" in table.column_names else "none"
        pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style=quoting))
    else:
        table.to_pandas().to_json(path, orient="records", lines=True, force_ascii=False)


def write_for_cpt(folder: Path, table: pa.Table) -> None:
    """The same attempts as cost-per-task logs them, with a price for each model."""
    rows = table.to_pylist()
    steps = (
        {
            "task_id": row["task_id"],
            "attempt_id": str(number),
            "step_id": 0,
            "timestamp": "2026-06-01T00:00:00+00:00",
            "provider": "openai",
            "model": row["model"],
            "input_tokens": row["input_tokens"],
            "output_tokens": row["output_tokens"],
            "outcome_label": "pass" if row["passed"] else "fail",
        }
        for number, row in enumerate(rows)
    )
    (folder / "cpt-log.jsonl").write_text("".join(json.dumps(step) + "\n" for step in steps))
    rates = {
        "input_per_mtok": 1,
        "output_per_mtok": 5,
        "cache_read_per_mtok": 0.1,
        "cache_write_5m_per_mtok": 1,
        "cache_write_1h_per_mtok": 1,
    }
    prices = {"currency": "USD", "as_of": "2026-01-01", "models": {row["model"]: rates for row in rows}}
    (folder / "cpt-prices.json").write_text(json.dumps(prices))
