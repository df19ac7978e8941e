"""A log's tokens at list prices: hosts, tiers, fees, and the check of a logged cost."""

from dataclasses import replace

import pytest

from helpers import about, choose, confirm, notice, questions, ranked, read, said, unranked
from percorrect.catalog.hosts import as_sold
from percorrect.edits import merge, saving
from percorrect.interpret.readings import Topic
from percorrect.interpret.values import formulas
from percorrect.loading import files
from percorrect.report import verdict

SONNET = "claude-sonnet-4-5"


def attempt(model, usage, **more):
    return {"model": model, "task_id": "t1", "passed": True, "date": "2026-12-20", "usage": usage, **more}


def cost(model, usage, *words, **more):
    return ranked(read([attempt(model, usage, **more)], *words))[model][1]


def tokens(given, output, **more):
    return {"input_tokens": given, "output_tokens": output, **more}


@pytest.mark.parametrize(
    ("model", "usage", "expected"),
    [
        (
            SONNET,
            tokens(0, 100, cache_creation_input_tokens=3000, cache_creation={"ephemeral_1h_input_tokens": 1000}),
            0.015,
        ),
        (SONNET, tokens(1000, 100, server_tool_use={"web_search_requests": 2}), 0.0245),
        (SONNET, tokens(10_000, 100, cache_read_tokens=8000, cache_write_tokens=1000), 0.01065),
        ("perplexity/sonar", tokens(100, 300), 0.0124),
        ("perplexity/sonar", tokens(100, 300, requests=3), 0.0364),
        ("gpt-5.4", tokens(300_000, 1000), 1.5225),
        (SONNET, tokens(1000, 1000, cache_read_input_tokens=250_000), 0.1785),
        ("ours", {"cost": {"request_cost": 1, "output_tokens_cost": 2, "total_cost": 3}}, 3),
        ("gpt-5.4", tokens(300_000, 1000, requests=3), 0.765),
        ("gpt-5.4", tokens(3_000_000, 1000), 7.515),
        ("gemini-2.5-flash", tokens(1000, 100, total_tokens=4100), 0.00805),
        ("gemini-2.5-flash", tokens(1000, 100, toolUsePromptTokenCount=3000, total_tokens=4100), 0.00145),
    ],
)
def test_what_a_reply_costs(model, usage, expected):
    assert cost(model, usage) == pytest.approx(expected)


def test_a_sum_of_unknown_requests_has_the_lower_price():
    report = read("model,task_id,passed,input_tokens,output_tokens,date\ngpt-5.4,t,1,300000,1000,2026-12-20\n")
    assert ranked(report) == about({"gpt-5.4": (1, 0.765)})
    assert notice(report, "over 272,000 tokens")


@pytest.mark.parametrize("day", ["2026-12-20", "2025-09-01"])
@pytest.mark.parametrize(("tier", "factor"), [("default", 1), ("flex", 0.5), ("batch", 0.5), ("priority", 2)])
def test_service_tiers(tier, factor, day):
    assert cost("gpt-5", tokens(10_000, 1000), service_tier=tier, date=day) == pytest.approx(0.0225 * factor)


def test_the_same_tasks_in_two_tiers_are_two_candidates():
    rows = [attempt("gpt-5", tokens(10_000, 1000), service_tier=tier) for tier in ("flex", "default")]
    assert ranked(read(rows)) == about({"gpt-5 (flex)": (1, 0.01125), "gpt-5 (default)": (1, 0.0225)})
    rows[1]["task_id"] = "t2"
    assert ranked(read(rows)) == about({"gpt-5": (1, 0.016875)})


def test_a_thinking_budget_beside_an_effort_makes_a_candidate():
    rows = [attempt("m", {"cost": budget}, effort="high", thinking_budget=budget) for budget in (1, 2)]
    assert ranked(read(rows)) == {"m (1)": (1, 1), "m (2)": (1, 2)}


def test_a_base_url_of_the_buyers_own_has_no_list_price():
    report = read([attempt("gpt-oss-120b", tokens(10, 10), base_url="http://localhost:8000/v1")])
    assert unranked(report) == {"gpt-oss-120b": "no price for its tokens"}


@pytest.mark.parametrize(
    ("usage", "more", "words"),
    [
        (tokens(1000, 100), {"service_tier": "scale"}, "No “scale” price"),
        (tokens(1000, 100, web_search_requests=2), {}, "web searches of grok-4"),
    ],
    ids=["a tier", "searches"],
)
def test_what_the_list_has_no_price_for_waits_for_the_buyers(usage, more, words):
    report = read([attempt("grok-4", usage, **more)])
    assert unranked(report) == {"grok-4": "no price for its tokens"}
    assert notice(report, words)
    assert cost("grok-4", usage, "--price", "grok-4=1,10", **more) == pytest.approx(0.002)
    assert cost("grok-4", usage | {"cost": 0.5}, "--reprice", **more) == 0.5


def test_the_buyers_price_does_not_cover_searches():
    usage = tokens(1000, 100, server_tool_use={"web_search_requests": 2})
    assert cost(SONNET, usage, "--price", f"{SONNET}=1,10") == pytest.approx(0.022)


@pytest.mark.parametrize("usage", [tokens(1000, 200, cached_tokens=400), tokens(1000, 200, reasoning_tokens=150)])
def test_a_models_name_does_not_change_how_its_tokens_are_read(usage):
    costs = {cost(name, usage, "--price", f"{name}=10,100,1") for name in ("claude-x", "gemini-x", "ours")}
    assert len(costs) == 1


def test_layouts_that_share_a_header_in_some_rows():
    proxied = {"prompt_tokens": 1000, "completion_tokens": 0, "prompt_tokens_details": {"cached_tokens": 400}}
    rows = [attempt("a", proxied), attempt("b", {**proxied, "cache_read_input_tokens": 400})]
    rows.append(attempt("c", tokens(600, 0, cache_read_input_tokens=400)))
    prices = (word for name in "abc" for word in ("--price", f"{name}=10,100,1"))
    assert ranked(read(rows, *prices)) == about(dict.fromkeys("abc", (1, 0.0064)))


@pytest.mark.parametrize(
    ("name", "host", "sold"),
    [
        ("gpt-4o", "api.openai.com", "gpt-4o"),
        ("gpt-4o", "gateway.ai.cloudflare.com", "gpt-4o"),
        ("gpt-4o", "127.0.0.1", "gpt-4o"),
        ("gpt-4o", "Our team", "gpt-4o"),
        ("openai/gpt-4o", "ours.openai.azure.com", "azure/gpt-4o"),
        ("openai/deepseek-chat", "api.deepseek.com", "openai/deepseek-chat"),
        ("openai:chat:llama-3.3-70b", "api.groq.com", "groq/llama-3.3-70b"),
        ("openai/llama-3.3-70b", "gpu7.example.com", "local/llama-3.3-70b"),
        ("gemini-2.5-flash", "vertex_ai", "vertex/gemini-2.5-flash"),
        ("groq/llama-3.3-70b", "localhost", "groq/llama-3.3-70b"),
    ],
)
def test_whose_price_holds(name, host, sold):
    assert as_sold(name, host) == sold


@pytest.mark.parametrize("header", ["provider", "host"])
def test_a_column_of_providers_sets_the_price(header):
    rows = [
        attempt("gpt-oss-120b", tokens(100_000, 10_000), **{header: own}) for own in ("cerebras", "baseten", "ollama")
    ]
    report = read(rows)
    assert ranked(report) == about({"gpt-oss-120b (cerebras)": (1, 0.0425), "gpt-oss-120b (baseten)": (1, 0.015)})
    assert unranked(report) == {"gpt-oss-120b (ollama)": "no price for its tokens"}


@pytest.mark.parametrize(("own_key", "expected"), [(True, 1.05), (False, 0.05)])
def test_with_the_buyers_own_key_the_provider_bills_the_rest(own_key, expected):
    usage = {"cost": 0.05, "is_byok": own_key, "cost_details": {"upstream_inference_cost": 1}}
    assert cost("m", usage) == pytest.approx(expected)


def test_a_call_that_was_turned_away_costs_nothing():
    rows = [attempt("gpt-4o", tokens(1000, 100)), attempt("gpt-4o", None, task_id="t2", passed=False, error="HTTP 429")]
    assert ranked(read(rows)) == about({"gpt-4o": (0.5, 0.00175)})


def logged(first, *words):
    """At list prices, they cost $0.0035 and $0.00021."""
    costs = {"gpt-4o": first, "gpt-4o-mini": 0.00021}
    return read([attempt(model, tokens(1000, 100), cost=own) for model, own in costs.items()], *words)


def test_a_logged_cost_near_its_tokens_is_taken_without_a_word():
    assert not [sentence for sentence in said(logged(0.002)) if "logged cost" in sentence]


def test_a_gap_that_leaves_the_leader_is_a_notice():
    assert ranked(report := logged(0.035))["gpt-4o"] == (1, 0.035)
    assert "10 times" in notice(report, "logged cost of gpt-4o")


def test_a_gap_that_changes_the_leader_is_a_question():
    assert "would put gpt-4o-mini first" in questions(logged(0.000035))[0]
    assert next(iter(ranked(logged(0.000035, "--no-reprice")))) == "gpt-4o"
    assert next(iter(ranked(logged(0.000035, "--reprice")))) == "gpt-4o-mini"


@pytest.mark.parametrize("odd", ["scale,0", ",2"], ids=["a tier", "searches"])
def test_a_call_that_the_list_cannot_price_is_left_out_of_the_check_of_logged_costs(odd):
    header = "model,task_id,date,passed,input_tokens,output_tokens,cost,service_tier,web_search_requests"
    listed = cost("grok-4", tokens(1000, 100))
    rows = [f"grok-4,t{task},2026-12-20,true,1000,100,{10 * listed},,0" for task in range(3)]
    report = read("\n".join([header, *rows, f"grok-4,t9,2026-12-20,true,1000,100,5,{odd}"]))
    assert "10 times" in notice(report, "logged cost of grok-4")


def long_rows(size=300_000, rival_cost=1.0, requests=None):
    rows = [f"gpt-5.4,t{task},2026-12-20,true,{size},1000," for task in range(3)]
    rows += [f"heron,t{task},2026-12-20,true,,,{rival_cost}" for task in range(3)]
    header = "model,task_id,date,passed,input_tokens,output_tokens,cost"
    return "\n".join([f"{header},api_calls", *(f"{row},{requests}" for row in rows)] if requests else [header, *rows])


def agent_trials(rival_cost):
    def trial(model, task, **result):
        agent = {"name": "terminus-2", "model_info": {"name": model}}
        return {
            "trial_name": f"{model} {task}",
            "task_name": task,
            "agent_info": agent,
            "agent_result": result,
            "verifier_result": {"rewards": {"reward": 1}},
            "started_at": "2026-12-20T10:00:00",
        }

    trials = [trial("gpt-5.4", task, n_input_tokens=3_000_000, n_output_tokens=1000) for task in "ab"]
    return {"trial_results": trials + [trial("heron", task, cost_usd=rival_cost) for task in "ab"]}


def billed_for_gpt(report):
    return next(cost for name, (_, cost) in ranked(report).items() if "gpt-5.4" in name)


@pytest.mark.parametrize(
    ("log", "lower", "higher"),
    [
        (long_rows(), 0.765, 1.5225),
        (long_rows(1_200_000, 4), 3.015, 6.0225),
        (long_rows(1_200_000, 4, requests=5), 3.015, 6.0225),
        (agent_trials(10), 7.515, 15.0225),
    ],
    ids=["may be one request", "too long for one", "counted", "an agent's trials"],
)
def test_sums_are_asked_about_where_the_higher_price_changes_the_leader(log, lower, higher):
    report = read(log)
    (question,) = questions(report)
    assert "does not show how long its requests were. Long ones could put" in question
    assert billed_for_gpt(confirm(report)) == pytest.approx(lower)
    assert billed_for_gpt(choose(report, Topic.REQUESTS, "long requests, at the higher price")) == pytest.approx(higher)


def test_the_answer_on_long_rows_is_saved_and_can_be_changed(tmp_path):
    saving.write(read(long_rows(), "--requests", "short").document, path := tmp_path / "log.percorrect")
    saved = files.open_paths([path])
    assert list(ranked(read(saved))) == ["gpt-5.4", "heron"]
    assert notice(read(saved), "billed as short ones")
    assert list(ranked(read(saved, "--requests", "long"))) == ["heron", "gpt-5.4"]


def test_the_answer_on_long_rows_can_differ_by_row():
    document = read(long_rows(), "--requests", "short").document
    cells = document.sources[0].sheet.cells
    refined = {cells.columns[-1]: formulas.stored('=IF([task_id] = "t0", "long", "short")', cells)}
    report = read(document.with_sheet(0, cells=replace(cells, formulas=refined)))
    assert billed_for_gpt(report) == pytest.approx((1.5225 + 2 * 0.765) / 3)


def test_the_answer_for_an_added_log_leaves_an_earlier_answer_standing():
    answered = read(long_rows(), "--requests", "long")
    added = read(long_rows().replace("gpt-5.4", "gpt-5.4-2026-03-05").replace("heron", "owl"), name="b")
    report = read(merge.appended(answered.document, added.document).document)
    assert len(questions(report)) == 1
    costs = {name: paid for name, (_, paid) in ranked(confirm(report)).items()}
    assert [costs["gpt-5.4"], costs["gpt-5.4-2026-03-05"]] == pytest.approx([1.5225, 0.765])


def test_it_is_asked_if_only_the_leader_may_have_made_long_requests():
    rows = "gpt-5.4,t,1,300000,1000,2026-12-20\ngpt-5.4-2026-03-05,t,1,400000,1000,2026-12-20\n"
    log = f"model,task_id,passed,input_tokens,output_tokens,date\n{rows}"
    assert [next(iter(ranked(read(log, "--requests", own)))) for own in ("short", "long")] == ["gpt-5.4"] * 2
    (question,) = questions(read(log))
    assert question.endswith("Long ones could put gpt-5.4-2026-03-05 first.")


def test_a_cost_far_from_its_tokens_is_told_in_plain_digits():
    log = "model,task_id,passed,cost,input_tokens,output_tokens,date\ngpt-4o,t,1,1.25,1000,1000,2026-12-20\n"
    assert notice(read(log), "is 100 times what its tokens cost")


def test_long_rows_that_need_no_question_are_in_the_verdict():
    report = read(long_rows(rival_cost=9))
    assert list(ranked(report)) == ["gpt-5.4", "heron"]
    assert "so the lower price is used" in verdict.cautions(report)[0]


@pytest.mark.parametrize(("tool", "expected"), [("Inspect", 3.015), ("tau2", 6.0225)])
def test_requests_whose_sizes_a_tool_logged_keep_their_price(tool, expected):
    log = "model,task id,trial,score,prompt tokens,completion tokens,requests,date,logged by\n"
    report = read(f"{log}gpt-5.4,t,1,1,1200000,1000,5,2026-12-20,{tool}\n", "--requests", "long")
    assert billed_for_gpt(report) == pytest.approx(expected)
