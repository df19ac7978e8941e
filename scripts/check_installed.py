"""Check an installed percorrect from outside the checkout: every module imports, and the window ranks a sample."""

import importlib
import os
import pkgutil
import sys
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import percorrect
from percorrect.loading.samples import samples
from percorrect.ui.shell.application import Application
from percorrect.ui.shell.window import Window

source, installed = Path(__file__).parents[1] / "desktop/percorrect", Path(percorrect.__file__).parent
assert installed != source, "this is the checkout, not the wheel"
left_out = [path for path in source.rglob("*.py") if not (installed / path.relative_to(source)).exists()]
assert not left_out, f"missing from the wheel: {left_out}"
for module in pkgutil.walk_packages(percorrect.__path__, "percorrect."):
    importlib.import_module(module.name)

application = Application()
sys.excepthook = sys.__excepthook__
window = Window.open()
window.controller.documents.open_sample(samples()[0])
while any(lane.busy for lane in window.controller.lanes()):
    application.processEvents()
window.controller.store.change("Price", lambda document: document.with_workload(wrong_cost=1.0))
application.processEvents()
headline = window.controller.workspace.top.words.headline.text()
assert "is the best buy" in headline, headline
assert not application.windowIcon().pixmap(32).isNull(), "no icon"
window.controller.store.undo()
assert window.close()
print(f"The installed window says: {headline}")
