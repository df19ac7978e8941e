"""promptfoo's output."""

import pytest

from helpers import SECRET, about, assert_no_secret, lines, ranked, read, unranked
from percorrect.core.errors import InputError


def result(provider, prompt, test, success=True, cost=1, **more):
    return {
        "provider": {"id": provider, "label": ""},
        "prompt": {"raw": SECRET, "label": prompt},
        "testCase": {"vars": {"text": f"{SECRET} {test}"}},
        "testIdx": test,
        "success": success,
        "cost": cost,
        "response": {"output": SECRET, "tokenUsage": {"total": 10}},
        "gradingResult": {"tokensUsed": {"prompt": 999, "completion": 999}},
        **more,
    }


@pytest.mark.parametrize("wrap", [lambda rows: {"results": {"results": rows}}, lines])
def test_each_provider_is_ranked_with_each_prompt(wrap):
    rows = [result("a", prompt, n, prompt == "long" or n == 0) for prompt in ("long", "short") for n in (0, 1)]
    report = read(wrap([*rows, result("b", "long", 0, cost=0)]))
    assert ranked(report) == {"a (long)": (1, 1), "a (short)": (0.5, 1)}
    assert unranked(report) == {"b (long)": "no cost"}
    assert_no_secret(report)


def test_prompts_that_start_alike_stay_apart_through_a_long_file():
    start = "You are a careful assistant who answers {{question}} "
    rows = [result("a", f"{start}{SECRET} {kind}", n, cost=kind + 1) for kind in range(3) for n in range(10_000)]
    report = read(lines(rows))
    assert sorted(ranked(report).values()) == [(1, 1), (1, 2), (1, 3)]
    assert_no_secret(report)


def test_a_lone_prompt_and_a_providers_address_give_nothing_away():
    report = read([result(f"https://me:{SECRET}@lab.example/chat?key={SECRET}", f"{SECRET} {{{{q}}}}", 0)])
    assert list(ranked(report)) == ["https://lab.example/chat"]
    assert_no_secret(report)


def test_one_provider_with_two_configurations():
    rows = [result("a", "p", 0, cost=column + 1, promptIdx=column) for column in (0, 1)]
    providers = [{"id": "a", "config": {"reasoning_effort": own, "apiKey": SECRET}} for own in ("low", "high")]
    prompts = [{"provider": "a", "id": "1", "label": "p"}] * 2
    report = read({"results": {"results": rows, "prompts": prompts}, "config": {"providers": providers}})
    assert ranked(report) == {"a (low, p)": (1, 1), "a (high, p)": (1, 2)}
    assert_no_secret(report)
    assert sorted(ranked(read(lines(rows))).values()) == [(1, 1), (1, 2)]


@pytest.mark.parametrize(
    "usage",
    [
        {"completion": 200, "completionDetails": {"cacheReadInputTokens": 400, "reasoning": 150}},
        {"completion": 50, "cached": 400, "completionDetails": {"reasoning": 150}},
    ],
)
def test_the_providers_cache_and_reasoning(usage):
    row = result("a", "p", 0, response={"tokenUsage": {"prompt": 1000, "total": 1200, **usage}})
    assert ranked(read([row], "--price", "a=10,100,1")) == about({"a": (1, 0.0264)})


def test_a_replayed_answer_costs_what_the_first_one_did():
    replayed = result("a", "p", 0, cost=0, response={"cached": True, "tokenUsage": {"cached": 10, "total": 10}})
    assert ranked(read([result("a", "p", 0, cost=5), replayed, result("a", "p", 1, cost=1)])) == {"a": (1, 3)}


@pytest.mark.parametrize(("error", "figures"), [("API error: 429", (1, 1)), ("script failed", (0.5, 0.5))])
def test_a_call_that_errored_costs_nothing(error, figures):
    errored = result("a", "p", 1, False, 0, response=None, failureReason=2, error=f"{error} {SECRET}")
    report = read([result("a", "p", 0), errored])
    assert ranked(report) == {"a": figures}
    assert_no_secret(report)


@pytest.mark.parametrize(
    "text", ["q,[a] {{q}},Status,Score,Grader Reason\nx,y,PASS,1,ok\n", "q,[a] {{q}}\nx,[PASS] y\n"]
)
def test_the_csv_points_to_the_json(text):
    with pytest.raises(InputError, match="as JSON"):
        read(text, name="results.csv")
