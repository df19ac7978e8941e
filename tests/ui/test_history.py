"""Any run of changes, undone, gives the first ranking; saved and reopened, it gives the same."""

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from driver import Driver
from percorrect.core.model_id import ModelName
from percorrect.core.roles import Role
from percorrect.document import editing, storage
from percorrect.edits.merge import appended
from percorrect.export.text import as_json
from percorrect.loading import files
from percorrect.report.report import Report
from percorrect.ui.grid.data_model import DataModel
from percorrect.ui.grid.ranking_model import RankingModel
from percorrect.ui.state.store import Store, prepared

places = st.integers(0, 7)
models = st.sampled_from(["huge", "large", "small", "unmetered", "absent"]).map(ModelName)
typed = st.sampled_from(
    ["", "75%", "3/4", "0.5", "$2", "1,234", "=2*3", "=1/0", "140%", "large", "4.10", "€3", "-1", "0"]
)


def test_undo_restores_and_saving_keeps(open_window, tmp_path):
    path = tmp_path / "work.percorrect"

    class Editing(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.store = Store()
            self.models = RankingModel(self.store), DataModel(self.store)
            for model in self.models:
                self.store.changed.connect(model.follow)
            self.store.put("Import", prepared(files.open_pasted(files.Copied(Driver.BOARD))))
            self.first = as_json(self.store.report)

        def column(self, place):
            columns = self.store.document.sources[0].sheet.cells.columns
            return columns[place % len(columns)]

        @rule(sheet=st.sampled_from([0, 1]), row=places, column=places, text=typed)
        def type_in(self, sheet, row, column, text):
            model = self.models[sheet]
            model.setData(model.index(row, column), text)

        @rule(position=places)
        def insert_row(self, position):
            self.store.change("Change", lambda d: editing.insert_rows(d, 0, position)[0])

        @rule(position=places)
        def delete_row(self, position):
            ids = self.store.document.sources[0].sheet.cells.row_ids()[position : position + 1]
            self.store.change("Change", lambda d: editing.delete_rows(d, 0, np.array(ids)))

        @rule(position=places)
        def insert_column(self, position):
            self.store.change("Change", lambda d: editing.insert_column(d, 0, position)[0])

        @rule(place=places)
        def delete_column(self, place):
            kept = [c for c in self.store.document.sources[0].sheet.cells.columns if c != self.column(place)]
            self.store.change("Change", lambda d: editing.arrange_columns(d, 0, kept))

        @rule(place=places, role=st.sampled_from(Role))
        def set_role(self, place, role):
            self.store.change("Change", lambda d: d.with_role(0, self.column(place), role))

        @rule(place=places)
        def filter(self, place):
            self.store.change("Change", lambda d: d.with_filter(0, self.column(place), ("North", "200")))

        @rule(amount=st.floats(0, 100), basis=st.sampled_from(["correct", "task"]), model=models)
        def assume(self, amount, basis, model):
            self.store.change(
                "Change", lambda d: d.with_workload(wrong_cost=amount, basis=basis).with_terms(baseline=model)
            )

        @rule(model=models, setting=st.sampled_from(["excluded", "free"]))
        def choose(self, model, setting):
            self.store.change("Change", lambda d: d.with_model_terms([model], **{setting: True}))

        @rule()
        def append(self):
            quote = files.open_pasted(files.Copied("Model\tScore\tCost per task\nquote\t60%\t$0.05\n"))
            self.store.change("Change", lambda d: appended(d, quote).document)

        @rule()
        def undo_and_redo(self):
            before = as_json(self.store.report)
            self.store.undo()
            self.store.redo()
            assert as_json(self.store.report) == before

        def teardown(self):
            storage.write(self.store.document, path)
            assert as_json(Report(files.open_paths([path]))) == as_json(self.store.report)
            while self.store.undo_label != "Import":
                self.store.undo()
            assert as_json(self.store.report) == self.first
            self.store.drawing.cancel()
            self.store.drawing.wait()

    run_state_machine_as_test(
        Editing,
        settings=settings(max_examples=30, phases=[Phase.generate], report_multiple_bugs=False, stateful_step_count=14),
    )
