"""A call's status is not an outcome."""

import pytest

from helpers import questions, ranked, read


@pytest.mark.parametrize("header", ["exact_match", "score", "correctness"])
def test_a_grade_comes_before_a_status(header):
    text = f"model,task_id,status,{header},cost\nm,t1,success,1,1\nm,t2,success,0,1\n"
    assert ranked(read(text)) == {"m": (0.5, 1)}


def test_a_status_alone_is_asked_about():
    text = "model,task_id,status,cost\nm,t1,success,1\nm,t2,failure,1\n"
    assert "only that a call returned" in questions(read(text))[0]
    assert ranked(read(text, "--column", "outcome=status")) == {"m": (0.5, 1)}


def test_a_status_that_grades_is_an_outcome():
    assert ranked(read("model,task_id,status,cost\nm,t1,passed,1\nm,t2,failed,1\n")) == {"m": (0.5, 1)}


def test_a_success_that_never_fails_beside_a_score_that_does():
    assert "disagrees" in questions(read("model,task_id,success,score,cost\nm,t1,true,1,1\nm,t2,true,0,1\n"))[0]


def test_beside_a_status_any_column_of_verdicts_is_the_better_guess():
    rows = "".join(f"e{n},success,1,{n % 2}\n" for n in range(8))
    assert "“my_judge”" in questions(read("id,status,total_cost,my_judge\n" + rows))[0]
