import datetime

import pytest

from redpen_obs.records import Context, Person
from redpen_obs.spot.references import resolve

SHOW = Context(date=datetime.date(2025, 6, 1), people=(Person(name="The Mayor"),))


@pytest.mark.parametrize(
    "text",
    ["Iran has 90 million people.", "Increased spending cut crime by 5%.", "World War I ended in 1918."],
)
def test_a_capital_i_is_not_always_the_speaker(text):
    assert resolve(text, "The Mayor", SHOW) == text


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("I haven't raised taxes.", "The Mayor hasn't raised taxes."),
        ("I've cut taxes twice.", "The Mayor has cut taxes twice."),
        ("Last year was the hottest on record.", "2024 was the hottest on record."),
    ],
)
def test_a_resolved_claim_stays_grammatical(said, meant):
    assert resolve(said, "The Mayor", SHOW) == meant
