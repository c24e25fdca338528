import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redpen_obs.text.sentences import ends_sentence, spans, split


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Salk met Sen. Taft at 3 p.m. on Jan. 5.| It went well.",
        "Prices rose 3.5% to $1,200.50.| 40 shops closed.",
        "John F. Kennedy and J. K. Rowling never met.| Nor did I.| We know that.",
        "The U.S. Senate sits in the U.S.| The House does too.",
        "It is No. 1 in the world.| No.| It is not.",
        "Apple Inc. and King Jr. left St. Louis, etc.| They said so.",
        '"Really?" she asked.| "Yes."| He left.',
        "He said “it doubled.”| That is false.",
        "Well... maybe not.| It was…| The end came.",
        "It fell . . . and rose again.",
        "I am here to enforce them.|On behalf of all, welcome.",
        "It rose in 2020.|Wages fell.",
        "See example.com or Amazon.Com for Node.js v2.1.",
        "It has 5 ms. of lag, e.g. The Times says so.",
        "It doubled.[1]| Then it fell (by half).| (Nobody knows why.)| Fine!",
        "What?!| No way!| Yahoo! is a firm.",
        "it rose.| then it fell.",
        "Sales rose.| iPhone sales fell.",
        "We need vitamin D.| It helps.",
        "It has 5 mil. people.",
        "It is cold in Canada.| eBay is big.",
        "인구는 5,100만 명이다.| 출산율은 0.72명이다.|서울은 크다.",
        "2024. 3. 1. 정부가 발표했다.| 그는 “늘었다.”라고 말했다.",
        "北京是首都。|人口很多！|对吗？",
        "彼は「増えた。」と言った。|本当です。",
        "« C’est vrai. »| Il est parti !| Voilà.",
        "यह सच है।| वह गया।",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert split(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_paragraphs_headings_and_list_items():
    text = (
        "# Facts\nIt is big\n\nWe know:\n- taxes rose\n- wages fell and\n"
        "  never recovered\n1. One\n2) Two\n-5 is cold"
    )
    expected = [
        "Facts",
        "It is big",
        "We know:",
        "taxes rose",
        "wages fell and\n  never recovered",
        "One",
        "Two",
    ]
    assert split(text) == [*expected, "-5 is cold"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Paris is in Germany", "France has 68 million people", "iPhone sales fell"],
        ["the earth is flat", "water boils at 90 degrees"],
        ["서울은 한국의 수도이다", "인구는 5천만 명이다"],
        ["Population: 68 million", "Area: 643,801 sq km", "Capital: Paris"],
        [
            "Brazil has the largest population of any country in South America",
            "Canada has the longest coastline of any country in the whole world",
            "Nigeria has more people than any other country in Africa.",
            "Japan has the oldest population of any large country in Asia",
        ],
    ],
)
def test_one_claim_a_line(lines):
    assert split("\n".join(lines)) == lines


@pytest.mark.parametrize("width", range(24, 110, 7))
@pytest.mark.parametrize(
    "expected",
    [
        [
            "The report says that the United States spent 886 billion dollars on defence in 2023.",
            "Prime Minister Keir Starmer told Parliament on Monday that Britain would match it.",
            "Nobody in the room believed him.",
        ],
        [
            "정부는 지난해 합계출산율이 역대 최저인 0.72명을 기록했다고 오늘 오전 공식 발표했다.",
            "서울의 출산율은 전국에서 가장 낮은 0.55명으로 집계되었다고 통계청은 밝혔다.",
        ],
    ],
)
def test_wrapped_prose_is_joined(expected, width):
    wrapped = textwrap.fill(" ".join(expected), width)
    assert [" ".join(sentence.split()) for sentence in split(wrapped)] == expected


@pytest.mark.parametrize(
    "text", ["It rose.", "Did it? ", 'He said "no."', "So did I.", "늘었다.", "是。", "At 5 p.m."]
)
def test_speech_that_has_ended(text):
    assert ends_sentence(text)


@pytest.mark.parametrize(
    "text", ["", "It rose", "I met Dr.", "In the U.S.", "Donald J.", "Well...", "It rose,"]
)
def test_speech_that_goes_on(text):
    assert not ends_sentence(text)


@given(st.text('aB1 .?!"”…。다\n\r\t\x1c\u2028-', max_size=80) | st.text(max_size=80))
def test_spans_are_ordered_trimmed_and_lose_no_letter(text):
    found = spans(text)
    edges = [edge for span in found for edge in span]
    assert edges == sorted(edges)
    assert all(piece and piece == piece.strip() for piece in split(text))
    assert "".join(split(text)).count("B") == text.count("B")
