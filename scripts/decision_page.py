"""Make docs/decision-page.png from the bundled Aider sample. Needs Poppler's pdftoppm."""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from percorrect import export
from percorrect.core.model_id import ModelName
from percorrect.document.value import Citation, Cover
from percorrect.loading import files
from percorrect.loading.samples import samples
from percorrect.report.report import Report

PICTURE = Path(__file__).parents[1] / "docs" / "decision-page"


def main() -> None:
    sample = samples()[0]
    document = files.open_sample(sample).with_workload(wrong_cost=5.0, basis="task", volume=200_000.0)
    document = document.with_terms(
        baseline=ModelName("gemini-2.5-pro 06-05 (default)"), switching_cost=25_000.0, vendor_discounts={"OpenAI": 0.15}
    )
    cited = {sample.title: Citation("Ten entries of the Aider polyglot leaderboard", "aider.chat/docs/leaderboards")}
    document = replace(document, cover=Cover("Coding assistant: an example, on invented terms", sources=cited))
    with tempfile.TemporaryDirectory() as folder:
        export.write(Report(document), pages := Path(folder) / "decision.pdf")
        subprocess.run(["pdftoppm", "-png", "-r", "120", "-singlefile", "-H", "1170", pages, PICTURE], check=True)


if __name__ == "__main__":
    main()
