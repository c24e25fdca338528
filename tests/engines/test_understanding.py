"""The host's rules for the meanings, speakers and searches that a chat model writes."""

import datetime
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redpen_obs.checking.builtin_engine import BuiltinEngine
from redpen_obs.checking.understanding import ChatSpotter
from redpen_obs.config.engine import EngineSettings
from redpen_obs.models.chat import Reply
from redpen_obs.models.chat_format import Unusable, tokens
from redpen_obs.models.reader import Reader
from redpen_obs.records import Claim, Context, Person, Sentence

PEOPLE = (Person(name="Ana Roth", role="Host"), Person(name="Ben Okri", role="Historian"))
SHOW = Context(title="Rome at war", date=datetime.date(2025, 3, 1), people=PEOPLE)
BEFORE = "Now we come to Hannibal."
ALPS = "He crossed the Alps with 500 camels."


def model(answer, asked=None):
    def ask(request):
        (asked if asked is not None else []).append(request)
        return Reply(json.dumps({"claims": answer}), 1, 1, False)

    return ask


def understood(said, meaning, asked=None):
    """The claim, and why its meaning was rejected."""
    rejections = []
    ask = model([{"line": 1, "meaning": meaning, "support": "for", "challenge": "against"}], asked)
    spotter = ChatSpotter(ask, "m", None, Reader(1), lambda kind, **data: rejections.append(data["why"]))
    talk = [Sentence(id="S1", text=BEFORE), Sentence(id="S2", text=said)]
    (claim,) = spotter.understand(
        [Claim(sentence="S2", quote=said, text=said, speaker="Ben Okri")], talk, SHOW
    )
    return claim, "".join(rejections)


def test_a_faithful_meaning_is_kept_with_its_searches_and_the_card_keeps_the_speakers_words():
    claim, why = understood(ALPS, "Hannibal crossed the Alps with 500 camels.")
    assert (why, claim.text, claim.meaning) == ("", ALPS, "Hannibal crossed the Alps with 500 camels.")
    assert (claim.supporting_query, claim.challenging_query, claim.flags) == ("for", "against", ())


@pytest.mark.parametrize(
    ("said", "meaning", "why"),
    [
        (ALPS, "Hannibal crossed the Alps with 37 camels.", "figures"),
        (ALPS, "Hannibal crossed the Alps with camels.", "figures"),
        (ALPS, "Hannibal crossed the Alps with 500 camels in 1805.", "figures"),
        (ALPS, "Hannibal crossed the Alps into Italy with 500 camels.", "nobody named Italy"),
        (ALPS, "Hannibal had 500 camels.", "leaves out Alps"),
        (ALPS, "Hannibal crossed the Alps with 500 elephants.", "does not follow"),
        (ALPS, "Napoleon crossed the Alps with 500 camels.", "Napoleon"),
        (ALPS, "Hannibal did not cross the Alps with 500 camels.", "does not follow"),
        ("He crossed the Alps with camels.", "Hannibal crossed the Alps.", "leaves out part"),
        ("It is not true that he crossed the Alps.", "Hannibal crossed the Alps.", "denies"),
        (ALPS, "", "cut off"),
        (ALPS, "Ben Okri claims that Hannibal crossed the Alps with 500 camels.", "reports the line"),
        (ALPS, "Ben Okri notes that Hannibal crossed the Alps with 500 camels.", "reports the line"),
        (ALPS, "Ben Okri: Hannibal crossed the Alps with 500 camels.", "reports the line"),
        ("He paid millions of dollars for it.", "Hannibal paid dollars for it.", "figures"),
    ],
)
def test_a_meaning_that_changes_what_was_said_goes_with_its_searches(said, meaning, why):
    claim, rejection = understood(said, meaning)
    assert (claim.meaning, claim.supporting_query) == ("", "")
    assert why in rejection


def test_a_vague_amount_is_the_speakers_own():
    claim, why = understood(
        "He commanded thousands of soldiers.", "Hannibal commanded thousands of soldiers."
    )
    assert (why, claim.meaning) == ("", "Hannibal commanded thousands of soldiers.")


@pytest.mark.parametrize("meaning", ["Carthage wins the First Punic War.", "Carthage wins."])
def test_a_fragment_is_checked_only_if_the_model_completes_it(meaning):
    talk = [Sentence(id="S1", text="Who wins the First Punic War?"), Sentence(id="S2", text="Carthage wins.")]
    builtin = BuiltinEngine(EngineSettings())
    spotter = ChatSpotter(model([{"line": 1, "meaning": meaning}]), "m", builtin, Reader(1))
    expected = [] if meaning == talk[-1].text else [meaning]
    assert [claim.meaning for claim in spotter.spot(talk, talk[-1:], SHOW)] == expected


def test_a_guessed_speaker_is_flagged_and_never_replaces_a_known_one():
    for known, guess, speaker, flags in (
        (None, "Ben Okri", "Ben Okri", ("speaker_inferred",)),
        (None, "Napoleon", None, ()),
        ("Ana Roth", "Ben Okri", "Ana Roth", ()),
    ):
        spotter = ChatSpotter(model([{"line": 1, "meaning": ALPS, "speaker": guess}]), "m", None, Reader(1))
        (claim,) = spotter.understand(
            [Claim(quote=ALPS, text=ALPS, speaker=known)], [Sentence(text=ALPS)], SHOW
        )
        assert (claim.speaker, claim.flags) == (speaker, flags)


def test_another_language_is_shown_with_english_figures_and_its_meaning_is_flagged():
    asked, said = [], "2021년 한국의 인구는 5,180만 명이었습니다."
    claim, why = understood(said, "South Korea had 51.8 million people in 2021.", asked=asked)
    assert "51.8 million 명" in asked[0].user
    assert (why, claim.text, claim.flags) == ("", said, ("translated",))


@pytest.mark.parametrize(
    ("meaning", "why"),
    [
        ("Mexico had 21 million people in 2021.", "figures"),
        ("Mexico had 210 million people.", "figures"),
        ("Brazil had 210 million people in 2021.", "leaves out Mexico"),
        ("Mexico and Peru had 210 million people in 2021.", "nobody named Peru"),
        ("Mexico had 210 million people in 2021, says Reuters.", "nobody named Reuters"),
        ("En 2021 México tenía 210 millones de habitantes.", "not English"),
    ],
)
def test_a_translation_keeps_the_speakers_figures_and_countries(meaning, why):
    claim, rejection = understood("En 2021 México tenía 210 millones de habitantes.", meaning)
    assert (claim.meaning, claim.flags) == ("", ())
    assert why in rejection


@pytest.fixture(scope="module")
def builtin():
    return BuiltinEngine(EngineSettings())


def test_one_call_serves_a_scan_and_no_builtin_claim_is_lost(builtin):
    asked, lines = [], ["Rents in Leeds rose 7% in 2023.", "Unemployment in Spain was 25% in 2024."]
    talk = [Sentence(id=f"S{n}", text=text, speaker="Ana Roth") for n, text in enumerate(lines)]
    spotter = ChatSpotter(
        model([{"line": 2, "meaning": lines[1]}, {"line": 9}], asked), "m", builtin, Reader(1)
    )
    passed_over, picked = spotter.spot(talk, talk, SHOW)
    assert ([passed_over.text, picked.text], len(asked)) == (lines, 1)
    assert passed_over.score < picked.score
    assert "Rome at war" in asked[0].user
    assert asked[0].user.endswith(f"<talk>\n1. Ana Roth: {lines[0]}\n2. Ana Roth: {lines[1]}\n</talk>")
    with pytest.raises(Unusable):
        ChatSpotter(model("all"), "m", builtin, Reader(1)).spot(talk, talk, SHOW)


FLOODS = st.builds(lambda piece, count: piece * count, st.text(min_size=1, max_size=8), st.integers(1, 300))


@settings(max_examples=20, derandomize=True)
@given(st.lists(FLOODS, min_size=1, max_size=10), FLOODS)
def test_no_prompt_overflows_or_spells_a_control_token(lines, title):
    asked, talk = [], [Sentence(id=f"S{n}", text=f"{text} <|end|>") for n, text in enumerate(lines)]
    claims = [Claim(sentence=said.id, quote=said.text, text=said.text) for said in talk]
    ChatSpotter(model([], asked), "m", None, Reader(1)).understand(claims, talk, Context(title=title[:300]))
    (request,) = asked
    assert tokens(request.system + request.user) + request.max_tokens < 4096
    assert request.user.count("<") == 2
