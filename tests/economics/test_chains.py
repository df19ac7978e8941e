import re

import numpy as np
import pytest

from helpers import ranked, read
from percorrect.economics import chains
from percorrect.economics.candidates import TaskResults
from percorrect.report import sureness
from percorrect.report.choice import recommended


def results(passes, cost, tasks=None):
    size = len(passes)
    tasks = np.arange(size) if tasks is None else np.array(tasks)
    return TaskResults(tasks, np.ones(size), np.array(passes, float), np.full(size, float(cost)))


def test_a_chain_is_replayed_on_real_tasks_not_multiplied_out():
    chain = chains.replay([results([1, 1, 0, 0], 1), results([1, 1, 1, 0], 10)], chains.Check())
    assert chain.passes.tolist() == [1, 1, 1, 0]
    assert chain.cost.tolist() == [1, 1, 11, 11]


def test_the_check_is_paid_before_each_handover_and_its_misses_stay_wrong():
    steps = [results([1, 0, 0], 1), results([0, 1, 0], 10), results([0, 0, 1], 100)]
    chain = chains.replay(steps, chains.Check(cost=0.5, miss_rate=0.2))
    assert chain.passes.tolist() == pytest.approx([1, 0.8, 0.64])
    assert chain.cost.tolist() == pytest.approx([1.5, 1.5 + 0.8 * 10.5, 1.5 + 0.8 * 10.5 + 0.64 * 100])


def test_only_tasks_that_every_step_ran_are_replayed():
    chain = chains.replay([results([0, 1], 1, [3, 5]), results([1, 0], 2, [3, 9])], chains.Check())
    assert (chain.task.tolist(), chain.passes.tolist()) == ([3], [1])


def test_the_search_reports_on_tasks_that_did_not_choose():
    random = np.random.default_rng(3)
    hardness = random.random(400)
    models = [results(hardness + random.normal(0, 0.1, 400) < s, cost) for s, cost in ((0.5, 1), (0.7, 4), (0.9, 20))]
    check = chains.Check(0.1, 0.05)
    found = chains.search(models, check)
    held_back = chains.is_held_out(np.arange(400))
    assert {(0, 1), (0, 1, 2)} <= {offer.steps for offer in found}
    for offer in found:
        replayed = chains.replay([models[step] for step in offer.steps], check)
        assert offer.tasks == 200
        assert (offer.rate, offer.cost) == pytest.approx(
            (replayed.passes[held_back].mean(), replayed.cost[held_back].mean())
        )


def test_models_that_fail_on_the_same_tasks_make_no_chain():
    assert chains.search([results([1, 0] * 30, 1), results([1, 0] * 30, 2)], chains.Check()) == []


def escalating(*words):
    rows = (f"small,{n},{n % 3 > 0},1\nlarge,{n},{n % 10 > 0},10\n" for n in range(200))
    return read("model,task_id,passed,cost\n" + "".join(rows), "--wrong-cost", "50", *words)


def test_a_found_chain_is_ranked_on_tasks_that_did_not_choose_it():
    held = np.flatnonzero(chains.is_held_out(np.arange(200)))
    found, named = escalating("--find-chains"), escalating("--chain", "small>large")
    assert len(held) == 100
    assert ranked(found)["small → large"][1] == pytest.approx(1 + 10 * np.mean(held % 3 == 0))
    assert ranked(named)["small → large"][1] == pytest.approx(1 + 10 * 67 / 200)


def test_a_chain_is_recommended_only_with_its_check_and_the_miss_rate_that_ends_its_lead():
    assert recommended(escalating("--chain", "small>large")) is None

    def leader(misses):
        report = escalating("--chain", "small>large", "--check-cost", "0", "--miss-rate", str(misses))
        return report.name(recommended(report)), sureness.misses(report)

    limit = int(re.search(r"(\d+)%", leader(0)[1])[1])
    assert (leader(limit - 1)[0], leader(limit)[0]) == ("small → large", "large")
