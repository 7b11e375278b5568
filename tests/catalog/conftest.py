from functools import cache

import pytest

from molgauge.catalog.surface import survey

EVERY_SURVEY = cache(survey._survey.__wrapped__)


@pytest.fixture(autouse=True)
def kept_answers(monkeypatch):
    """Keep the reference's areas from test to test, since a seed draws the same inputs for each."""
    monkeypatch.setattr(survey, "_survey", EVERY_SURVEY)
    monkeypatch.setattr(survey, "_large_survey", EVERY_SURVEY)
