"""Inspect's logs. At list prices, one call to gpt-4o here costs $0.0035, and one to gpt-4o-mini $0.00021."""

import io
import json

import pytest

from helpers import SECRET, about, assert_no_secret, notice, questions, ranked, read, read_folder, unranked, write
from percorrect.core.archive import zipfile
from percorrect.core.errors import InputError
from percorrect.document import storage
from percorrect.loading import files

MODEL, MINI, CALL, MINI_CALL = "openai/gpt-4o", "openai/gpt-4o-mini", 0.0035, 0.00021


def usage(calls=1, given=1000):
    return {"input_tokens": given * calls, "output_tokens": 100 * calls, "total_tokens": (given + 100) * calls}


def call(model=MODEL, given=1000, **more):
    return {"event": "model", "model": model, "input": SECRET, "output": {"usage": usage(given=given)}, **more}


def sample(number, grade="C", events=None, **more):
    scores = {"match": {"value": grade, "answer": SECRET}} if grade else {}
    events = [call()] if events is None else events
    return {"id": number, "epoch": 1, "input": SECRET, "scores": scores, "events": events, **more}


def log(samples, *, run="run", config=None, stats=None, **about):
    head = {"task": "quiz", "task_id": run, "model": MODEL, "created": "2026-12-20T10:00:00+00:00", **about}
    return {"eval": head, "plan": {"config": config or {}}, "stats": {"model_usage": stats}, "samples": samples}


def packed(content, packing=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", packing) as archive:
        archive.writestr("header.json", json.dumps({key: own for key, own in content.items() if key != "samples"}))
        for own in content["samples"]:
            archive.writestr(f"samples/{own['id']}_epoch_1.json", json.dumps(own))
    return data.getvalue()


SCORING = {"event": "span_begin", "type": "scorer", "id": "s"}


@pytest.mark.parametrize("packing", [None, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_graders_and_simulated_users_are_not_paid_for(packing):
    inner = {"event": "span_begin", "type": "tool", "id": "t", "parent_id": "s"}
    events = [call(role="user"), call(), SCORING, inner, call(span_id="t"), call(MINI, span_id="s")]
    content = log([sample(n, grade, events, total_time=float("nan")) for n, grade in enumerate("CIPC")])
    report = read(packed(content, packing), name="log.eval") if packing else read(content)
    assert ranked(report) == about({MODEL: (0.5, CALL)})
    assert_no_secret(report)


@pytest.mark.parametrize(
    "scoring",
    [
        [SCORING, call(span_id="s")],
        [
            {"event": "step", "type": "scorer", "action": "begin"},
            call(),
            {"event": "step", "type": "scorer", "action": "end"},
        ],
    ],
)
def test_the_solver_goes_on_after_an_intermediate_score(scoring):
    assert ranked(read(log([sample(1, "C", [call(), *scoring, call()])]))) == about({MODEL: (1, 2 * CALL)})


def test_without_events_another_model_is_taken_for_the_grader():
    report = read(log([sample(1, "C", [], model_usage={MODEL: usage(), MINI: usage()})]))
    assert ranked(report) == about({MODEL: (1, CALL)})
    assert notice(report, "taken to be for grading")


def test_a_run_that_only_has_totals():
    content = log([sample(n, "C", []) for n in range(2)], stats={MODEL: usage(6)}, scorers=[{"name": "match"}])
    assert ranked(read(content)) == about({MODEL: (1, 3 * CALL)})


def test_each_model_that_the_solver_calls_has_its_own_price():
    content = log([sample(1, "C", [call(), call(MINI), call(MINI)]), sample(2, "I")])
    assert ranked(read(content)) == about({MODEL: (0.5, CALL + MINI_CALL)})
    assert ranked(read(content, "--price", "gpt-4o-mini=10,0")) == about({MODEL: (0.5, CALL + 0.01)})


def test_a_helper_without_a_price_is_not_free():
    content = log([sample(1, "C", [call(), call("vllm/ours")]), sample(2)])
    assert unranked(read(content)) == {MODEL: "no price for its tokens"}
    assert ranked(read(content, "--price", "ours=2,0")) == about({MODEL: (1, CALL + 0.001)})


def test_a_saved_document_gives_the_same_figures(tmp_path):
    samples = [sample(1, "C", [call(), call(MINI)]), sample(2, None, error={"message": SECRET})]
    storage.write(read(log(samples)).document, path := tmp_path / "saved.percorrect")
    assert ranked(read(files.open_paths([path]))) == about({MODEL: (1, 2 * CALL + MINI_CALL)})


def test_a_replayed_answer_costs_what_it_cost_to_make():
    content = log([sample(1, "C", [call(cache="read"), call()], model_usage={MODEL: usage()})])
    assert ranked(read(content)) == about({MODEL: (1, 2 * CALL)})


def test_lost_tries_count_though_only_their_last_call_is_kept():
    retried = sample(1, error_retries=[{"message": SECRET, "events": [call()]}])
    assert ranked(read(log([retried, sample(2)], stats={MODEL: usage(6)}))) == about({MODEL: (1, 3 * CALL)})


def test_a_resumed_run_counts_each_sample_and_each_call_once(tmp_path):
    kept, last = sample(1, "I", uuid="a"), call(uuid="last")
    broken = sample(2, None, [call(uuid="first"), last], uuid="b", error={"message": f"RuntimeError({SECRET})"})
    again = sample(2, uuid="c", error_retries=[{"events": [last]}])
    logs = {
        "1.eval": log([kept, broken], stats={MODEL: usage(3)}),
        "2.eval": log([kept, again], stats={MODEL: usage(4)}),
    }
    report = read_folder(tmp_path, {name: packed(own) for name, own in logs.items()})
    assert ranked(report) == about({MODEL: (0.5, 2 * CALL)})
    assert ranked(read(logs["2.eval"])) == about({MODEL: (0.5, 2 * CALL)})
    assert_no_secret(report)


def test_an_eval_sets_index_is_no_attempt(tmp_path):
    content = log([sample(1)])
    index = {"a.eval": {"eval": content["eval"], "reductions": [{"samples": [{"sample_id": 1, "value": 1}]}]}}
    write(tmp_path, {"a.eval": packed(content), "logs.json": index, "eval-set.json": {"eval_set_id": "x", "tasks": []}})
    for paths in ([tmp_path], sorted(tmp_path.iterdir())):
        assert ranked(read(files.open_paths(paths))) == about({MODEL: (1, CALL)})
    with pytest.raises(InputError, match="only the index"):
        read(index)


@pytest.mark.parametrize(("message", "rate"), [("RateLimitError", 1), ("maximum context length is 8192", 0.5)])
def test_an_error_is_a_wrong_answer_only_if_it_is_the_models(message, rate):
    content = log([sample(1), sample(2, None, [], error={"message": f"{message} {SECRET}"})])
    assert ranked(read(content)) == about({MODEL: (rate, CALL * rate)})


def test_a_model_that_never_answered_is_named(tmp_path):
    broken = log([sample(1, None, [], error={"message": "Connection error"})], model=MINI, run="other")
    report = read_folder(tmp_path, {"a.json": log([sample(1)]), "b.json": broken})
    assert list(ranked(report)) == [MODEL]
    assert MINI in notice(report, "every attempt was lost")


@pytest.mark.parametrize(
    ("one", "other", "names"),
    [
        ({"task_args": {"n": 1}}, {"task_args": {"n": 9}}, ["n=1", "n=9"]),
        ({"config": {"reasoning_effort": "low"}}, {"config": {"reasoning_effort": "high"}}, ["low", "high"]),
        ({"config": {"reasoning_tokens": 1024}}, {"config": {"reasoning_tokens": 2048}}, ["=1024", "=2048"]),
        ({"config": {"system_message": SECRET}}, {"config": {"system_message": SECRET * 2}}, ["=#", "=#"]),
        (
            {"model_base_url": f"https://u:{SECRET}@a.example/v1?k={SECRET}"},
            {"model_base_url": "http://b.example"},
            ["a.example", "b.example"],
        ),
    ],
)
def test_configurations_are_candidates(tmp_path, one, other, names):
    report = read_folder(
        tmp_path, {"a.json": log([sample(1)], run="a", **one), "b.json": log([sample(1)], run="b", **other)}
    )
    assert all(part in name for part, name in zip(names, report.candidates.names, strict=True))
    assert_no_secret(report)


def test_seeds_and_keys_make_no_candidates(tmp_path):
    logs = {
        f"{n}.json": log([sample(1, grade)], run=str(n), config={"seed": n}, model_args={"api_key": f"{SECRET}{n}"})
        for n, grade in enumerate("CI")
    }
    assert ranked(read_folder(tmp_path, logs)) == about({MODEL: (0.5, CALL)})


@pytest.mark.parametrize("setting", [{"model_args": {"service_tier": "flex"}}, {"config": {"batch": True}}])
def test_a_cheaper_service(setting):
    content = log([sample(1, "C", [call("openai/gpt-5")])], model="openai/gpt-5", **setting)
    assert ranked(read(content)) == about({"openai/gpt-5": (1, 0.00225 / 2)})


def test_only_the_long_request_has_the_long_price():
    model = "openai/gpt-5.4"
    content = log([sample(1, "C", [call(model, size) for size in (200_000, 200_000, 300_000)])], model=model)
    assert ranked(read(content)) == about({model: (1, 0.4 * 2.5 + 0.3 * 5 + (200 * 15 + 100 * 22.5) / 1e6)})


def test_an_open_model_on_the_buyers_own_machine_has_no_list_price():
    model = "openai/gpt-oss-120b"
    content = log([sample(1, "C", [call(model)])], model=model, model_base_url="http://localhost:8000/v1")
    assert unranked(read(content)) == {model: "no price for its tokens"}
    content["eval"]["model_base_url"] = "https://api.cerebras.ai/v1"
    assert ranked(read(content)) == about({model: (1, 0.000425)})


def test_scorers_are_asked_about_only_if_they_disagree():
    def graded(second):
        return log([sample(1, scores={"format": {"value": "C"}, "cost": {"value": {"right": second}}})])

    assert ranked(read(graded(True))) == about({MODEL: (1, CALL)})
    assert "disagrees" in questions(read(graded("I")))[0]
    assert read(graded("I"), "--column", "outcome=score · cost.right").candidates.rate[0] == 0


def test_each_benchmark_is_graded_by_its_own_scorers(tmp_path):
    other = log([sample(1, scores={"a": {"value": 1}, "b": {"value": 1}})], task="exam", run="b")
    report = read_folder(tmp_path, {"a.json": log([sample(1, "I")]), "b.json": other}, "--where", "benchmark=exam")
    assert ranked(report) == about({MODEL: (1, CALL)})
