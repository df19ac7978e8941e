"""Where the money for each correct answer goes."""

import numpy as np

from percorrect.catalog import extras
from percorrect.core.table import Floats
from percorrect.report.report import Report


def spending(report: Report) -> dict[str, Floats]:
    """Cost per correct in parts that add up to it, by label. Empty unless the candidates come from a run table."""
    failed = report.candidates.extras.get(extras.FAILED_SPEND)
    if failed is None:
        return {}
    total = report.field.cost_per_correct
    parts = {"Attempts that passed": total * (1 - failed), "Attempts that failed": total * failed}
    if extras.WASTED_SPEND in report.candidates.extras:
        wasted = total * np.nan_to_num(report.candidates.extras[extras.WASTED_SPEND])
        parts["Attempts that failed"] = np.maximum(total * failed - wasted, 0)
        parts["Empty or cut off"] = wasted
    return parts
