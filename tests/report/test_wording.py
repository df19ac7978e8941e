"""Every code has its words, and the types that check changes match what they change."""

from dataclasses import fields

import pytest

from percorrect.core.notices import Code
from percorrect.core.reasons import Why
from percorrect.core.resources import resource
from percorrect.document.sources import Sheet, SheetChanges
from percorrect.document.terms import ModelTerms, ModelTermsChanges, Terms, TermsChanges
from percorrect.document.value import LogChanges, LogSettings
from percorrect.document.workload import Workload, WorkloadChanges
from percorrect.interpret.readings import Answer, Topic


@pytest.mark.parametrize(
    ("section", "codes"), {"notices": Code, "reasons": Why, "answers": Answer, "titles": Topic}.items()
)
def test_codes_and_sentences_match(section, codes):
    assert set(resource("messages.toml")[section]) == set(codes)


@pytest.mark.parametrize(
    ("value", "changes"),
    [
        (Sheet, SheetChanges),
        (Terms, TermsChanges),
        (ModelTerms, ModelTermsChanges),
        (LogSettings, LogChanges),
        (Workload, WorkloadChanges),
    ],
)
def test_every_field_can_be_changed_by_its_own_type(value, changes):
    assert [own.name for own in fields(value)] == list(changes.__annotations__)
