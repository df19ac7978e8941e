"""Leaderboard rows that are runs of the same thing, pooled into one candidate."""

from dataclasses import replace

import numpy as np
import pandas as pd

from percorrect.core.figures import count
from percorrect.core.roles import Role
from percorrect.core.table import Ints
from percorrect.economics.candidates import Candidates
from percorrect.interpret.columns.view import View
from percorrect.interpret.extras import RATE_SPREAD, RUNS
from percorrect.interpret.notices import Level


def pool(view: View, found: Candidates, described: list[int]) -> tuple[Candidates, Ints]:
    """The candidates with rows merged that agree in name and in the `described` columns, and the rows kept.

    The tasks are the same in each run, so they count once.
    """
    rows = pd.DataFrame({part: getattr(found, part) for part in ("rate", "cost", "listed_cost", "tasks", "trials")})
    labels = [
        found.names,
        found.unit,
        found.currency,
        *(view.column_by_id(c).take(view.rows).texts() for c in described),
    ]
    rows["pool"] = rows.groupby([pd.Series(own, dtype=str).str.casefold() for own in labels]).ngroup()
    rows["run"] = view.kept(Role.RUN).coded[0]
    rows = rows[(found.reasons == "") & rows["rate"].notna()]
    runs = rows.groupby("pool")["run"]
    rows = rows[(runs.transform("size") > 1) & (runs.transform("size") == runs.transform("nunique"))]
    if rows.empty:
        return found, np.arange(len(found))
    pools = rows.groupby("pool", sort=False)
    first, runs_each = pools.head(1).index.to_numpy(), pools.size().to_numpy()
    weight = (rows["tasks"] / pools["tasks"].transform("mean", skipna=False)).fillna(1)
    weighted = (
        rows[["rate", "cost", "listed_cost"]].mul(weight, axis=0).groupby(rows["pool"], sort=False).mean(skipna=False)
    )
    means, spreads = pools.mean(skipna=False), pools.std(skipna=False)
    variation = (spreads["cost"] / means["cost"]).fillna(spreads["listed_cost"] / means["listed_cost"])
    found.rate[first], found.cost[first] = weighted["rate"], weighted["cost"]
    found.listed_cost[first] = np.where(found.unit[first] == "total", means["listed_cost"], weighted["listed_cost"])
    found.tasks[first], found.trials[first] = means["tasks"], means["trials"]
    found.cost_error[first] = variation / np.sqrt(runs_each)
    found.keys[first] += " pooled"
    times, spread = np.ones(len(found)), np.full(len(found), np.nan)
    times[rows.index] = 0
    times[first], spread[first] = runs_each, spreads["rate"]
    text = (
        f"{len(rows):,} rows that differ only by {view.quoted(Role.RUN)} are pooled into {count(len(first), 'model')}."
    )
    apart = replace(view.role_choices(Role.IGNORE, [view.roles.columns[Role.RUN]])[0], label="Keep apart")
    view.tell(Level.ASSUMPTION, text, (apart,), option="--column ignore=HEADER")
    kept = np.flatnonzero(times)
    return replace(found, extras={**found.extras, RUNS: times, RATE_SPREAD: spread}).take(kept), kept
