"""Make the pictures in docs/ from the real window. Without a screen, run it under xvfb-run."""

import os
import tempfile
import time
from pathlib import Path

HOME = tempfile.TemporaryDirectory()
os.environ.update(QT_SCALE_FACTOR="2", XDG_CONFIG_HOME=HOME.name, XDG_DATA_HOME=HOME.name)
DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    from percorrect.loading.samples import samples
    from percorrect.ui.charts import panel
    from percorrect.ui.controls import theme
    from percorrect.ui.shell.application import Application
    from percorrect.ui.shell.window import Window

    application = Application()
    window = Window.open()
    window.resize(1280, 620)
    controller = window.controller

    def settle() -> None:
        end = time.monotonic() + 0.4
        while time.monotonic() < end or any(lane.busy for lane in controller.lanes()):
            application.processEvents()

    for name, sample, scheme, wrong_cost, tab in (
        ("window", samples()[0], "light", 1.0, panel.FRONTIER),
        ("run-table", samples()[-1], "dark", 0.05, panel.SPENDING),
    ):
        theme.choose(scheme)
        controller.documents.open_sample(sample)
        settle()
        controller.workspace.top.set_amount(wrong_cost)
        controller.workspace.charts.tabs.setCurrentIndex(tab)
        settle()
        window.grab().save(str(DOCS / f"{name}.png"))
    theme.choose("light")
    controller.documents.open_sample(next(sample for sample in samples() if sample.workloads))
    settle()
    controller.workspace.ask_budget()
    settle()
    window.grab().save(str(DOCS / "plan.png"))
    controller.documents.close()


if __name__ == "__main__":
    main()
