from helpers import ranked, read, unranked
from percorrect.document import editing
from percorrect.report.report import Report


def test_a_cost_typed_later_overrides_really_free():
    free = read("Model,Accuracy,Cost per task\na,50%,\nb,60%,$2\n", "--free", "a")
    assert ranked(free)["a"] == (0.5, 0)
    assert ranked(Report(editing.set_cells(free.document, 0, {(0, 2): "$500"})))["a"] == (0.5, 500)


def test_a_chain_through_an_excluded_model_is_set_aside():
    log = "model,task_id,passed,cost\na,1,true,1\na,2,false,1\nb,1,true,5\nb,2,true,5\n"
    report = read(log, "--chain", "a>b", "--exclude", "a")
    assert unranked(report) == {"a": "excluded by you", "a → b": "a: excluded by you"}
