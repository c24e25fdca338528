"""The host's rules for the claims that a chat model proposes."""

import datetime
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redpen_obs.models.chat import CONTEXT_TOKENS, Reply
from redpen_obs.models.chat_format import Unusable
from redpen_obs.records import Claim, Context, Person, Sentence, no_trace
from redpen_obs.spot import gemma

SHOW = Context(
    date=datetime.date(2025, 3, 1), people=(Person(name="The Mayor"), Person(name="The Challenger"))
)
BEFORE = "Rents rose 7% in Leeds."
SAID = "My opponent cut twelve bus routes last year."
GOOD = {
    "line": 2,
    "quote": "my opponent cut twelve bus routes last year",
    "kind": "fact",
    "stance": "own",
    "claim": "The Challenger cut 12 bus routes in Leeds in 2024.",
    "speaker": "the mayor",
    "source": "a Lancet study",
    "search_for": "Leeds bus routes cut 2024",
    "search_against": "Leeds bus routes added 2024",
}


def spotted(change, lines=(BEFORE, SAID), speaker=None, context=SHOW, known=(), asked=None, new=1):
    def ask(request):
        (asked if asked is not None else []).append(request)
        return Reply(
            change if isinstance(change, str) else json.dumps({"claims": [GOOD | change]}), 1, 1, False
        )

    window = [
        Sentence(id=f"S{n}", text=t, start=n, end=n + 1, speaker=speaker) for n, t in enumerate(lines, 1)
    ]
    return gemma.spot(window, window[-new:], context, known, ask=ask, model="m", trace=no_trace)


def test_a_sound_proposal_becomes_a_claim_in_the_words_that_were_said():
    asked = []
    (claim,) = spotted({}, asked=asked, known=[Claim(quote="", text="Rents are up.")])
    assert (claim.sentence, claim.quote, claim.text) == ("S2", SAID[:-1], GOOD["claim"])
    assert (claim.supporting_query, claim.challenging_query) == (GOOD["search_for"], GOOD["search_against"])
    assert claim.named_source is None
    for shown in "The Challenger", "2025-03-01", "- Rents are up.", f"1 [?] {BEFORE}", f"2 NEW [?] {SAID}":
        assert shown in asked[0].user


@pytest.mark.parametrize(
    ("heard", "proposed", "speaker", "flags"),
    [
        (None, "the mayor", "The Mayor", ("speaker_inferred",)),
        (None, "A stranger", None, ()),
        ("The Challenger", "The Mayor", "The Challenger", ()),
    ],
)
def test_a_guessed_speaker_is_flagged_and_must_be_in_the_show(heard, proposed, speaker, flags):
    (claim,) = spotted({"speaker": proposed}, speaker=heard)
    assert (claim.speaker, claim.flags) == (speaker, flags)


@pytest.mark.parametrize(
    "change",
    [
        {"quote": "my opponent cut twenty bus routes"},
        {"line": 9},
        {"line": 0},
        {"line": 1, "quote": BEFORE, "claim": BEFORE},
        {"claim": "The Challenger cut 20 bus routes."},
        {"claim": "The Challenger cut 12 bus routes in 2019."},
        {"claim": "The Challenger cut 7% of bus routes."},
        {"claim": "The Challenger did not cut 12 bus routes."},
        {"kind": "prediction"},
        {"stance": "quoted"},
    ],
    ids=str,
)
def test_a_proposal_that_the_speech_does_not_bear_out_is_rejected(change):
    assert spotted(change) == []


@pytest.mark.parametrize("claim", ["The Sheriff cut 12 bus routes.", "pigs may fly", ""])
def test_a_wording_with_an_invented_name_or_subject_gives_way_to_the_quote(claim):
    assert spotted({"claim": claim})[0].text == SAID[:-1]


@pytest.mark.parametrize(
    "said",
    ["It's not true that crime doubled.", "My opponent says crime doubled.", "I don't accept crime doubled."],
)
def test_the_host_knows_a_quoted_or_denied_claim_even_if_the_model_does_not(said):
    assert spotted({"quote": "crime doubled", "claim": "Crime doubled."}, [BEFORE, said]) == []


def test_a_quote_may_span_two_sentences_but_not_three():
    lines = ["Look at rents.", "Up by half.", "In one year."]
    change = {"line": 2, "quote": "Up by half. In one year.", "claim": "Rents are up by half in one year."}
    (claim,) = spotted(change, lines)
    assert (claim.sentence, claim.start, claim.end) == ("S2", 2, 4)
    assert spotted(change | {"line": 1, "quote": " ".join(lines)}, lines) == []


def test_korean_is_held_to_the_same_rules():
    said = "작년 실업률은 9%였습니다."
    change = {"quote": "실업률은 9%였습니다", "claim": "2024년 실업률은 9%였다."}
    assert spotted(change, [BEFORE, said])[0].text == change["claim"]
    assert spotted(change | {"claim": "2024년 실업률은 4%였다."}, [BEFORE, said]) == []


FLOODS = st.builds(lambda piece, count: piece * count, st.text(min_size=1, max_size=8), st.integers(1, 300))


@given(st.lists(FLOODS, min_size=1, max_size=8), FLOODS)
def test_every_new_line_is_read_and_no_prompt_overflows(lines, about):
    asked, known = [], [Claim(quote="", text=about)] * 9
    spotted('{"claims": []}', lines, about, SHOW.but(description=about), known, asked, new=len(lines))
    assert sum(request.user.count(" NEW [") for request in asked) == len(lines)
    for request in asked:
        assert len((request.system + request.user).encode()) + request.max_tokens < CONTEXT_TOKENS
        assert request.user.count("<") == 6


VALUES = (
    st.none()
    | st.integers()
    | st.floats()
    | st.text(st.characters())
    | st.sampled_from([SAID, "bus", "(", []])
)


@given(st.dictionaries(st.sampled_from(list(GOOD)), VALUES, max_size=3) | st.text())
def test_whatever_the_model_says_a_claim_quotes_the_speech(reply):
    with suppress(Unusable):
        for claim in spotted(reply):
            claim.model_dump_json()
            assert claim.quote in f"{BEFORE} {SAID}"
