"""Feeds damaged and hostile text to the transcript readers: python bench/fuzz_transcripts.py [ROUNDS]

Any error but a refusal stops the run. Times are processor time.
"""

import math
import random
import sys
import time
from collections import Counter

from redpen_obs.errors import RedPenError
from redpen_obs.listen import transcripts
from redpen_obs.text import sentences
from redpen_obs.text.decode import decode

SAMPLES = {
    "a.srt": (
        "1\n00:00:01,000 --> 00:00:03,000\n<i>HOST: It rose</i>\n\n2\n"
        "00:00:03,000 --> 00:00:05,000\n- by 4%. [music]\n"
    ),
    "a.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:03.000\n<v A>It<00:02.000><c> rose</c>\n\n"
        "00:03.000 --> 00:04.000\nIt rose\nso\n"
    ),
    "a.ass": "[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,Host,0,0,0,,It rose.\n",
    "a.json3": (
        '{"events": [{"tStartMs": 10, "dDurationMs": 900, '
        '"segs": [{"utf8": "It"}, {"utf8": " is", "tOffsetMs": 90}]}]}'
    ),
    "a.json": '{"context": {"title": "T", "date": "2020-10-07", "people": [{"name": "A"}], "terms": ["x"]}, '
    '"transcript": [{"speaker": "A", "start": 1, "duration": 2, "text": "It rose."}, "Yes."]}',
    "a.csv": 'speaker,start,end,text\nA,00:01,00:04,"It rose, twice."\nB,7:30 PM,9,No.\n',
    "a.tsv": "1\tHOST\tIt rose.\tN/A\n2\tGUEST\tIt fell.\t-\n",
    "a.txt": "[00:01] Host: It rose by\nten.\n\nGuest (00:09): 늘었다. 你好。\nHost  0:12\nDr. No.\n",
    "a.md": (
        "# Title\n\n- **It** rose [a lot](http://x.test).\n\n| a | b |\n|--|--|\n| 1 | 2 |\n```\nx\n```\n"
    ),
}
PIECES = [
    *"\n\r\t ,;|:.\"'<>[](){}*_`#-\\0aA다。…²٣\x00\x1c\xa0",
    *(
        "-->",
        "00:00:01,000 --> 00:00:02,000\n",
        "<00:01.000>",
        "<v ",
        "<v A>",
        ">> ",
        "A: ",
        "A: b\n",
        "1:2:3:4",
        "0:01\n",
    ),
    *(
        "null",
        "[]",
        "{}",
        "true",
        "-1",
        "1e999",
        "NaN",
        "9" * 400,
        "\\ud800",
        "&#xD800;",
        "&#" + "9" * 5000 + ";",
    ),
    *(
        "sep=",
        "\u05b0\u0591",
        "\n\n",
        "a\n",
        "a ",
        "a,",
        "A. ",
        "a.",
        ". ",
        "**a",
        "[a](",
        "1. ",
        "|a",
        " \n",
        "1:",
    ),
]


def damaged(seed):
    """A sample with a few cuts, copies and insertions, sometimes under the wrong name."""
    dice = random.Random(seed)
    name, text = dice.choice(list(SAMPLES.items()))
    for _ in range(dice.randint(1, 5)):
        at, source = dice.randrange(len(text) + 1), dice.randrange(len(text) + 1)
        piece = dice.choice([dice.choice(PIECES), dice.choice(PIECES), text[source : source + 30], ""])
        text = text[:at] + piece + text[at + dice.choice([0, 0, 1, 2, 3, 20]) :]
    data = text.encode(dice.choice(["utf-8"] * 6 + ["utf-16-le", "cp1252", "cp949"]), "replace")
    return data, name if dice.random() < 0.8 else dice.choice(list(SAMPLES))


def attempt(data, name):
    """Reads it, and checks what later stages rely on."""
    try:
        transcript = transcripts.parse(decode(data, name), name)
    except RedPenError as refusal:
        assert name in refusal.cause and refusal.remedy
        return "refused"
    starts = [sentence.start for sentence in transcript.sentences]
    assert starts == sorted(starts)
    for sentence in transcript.sentences:
        assert 0 <= sentence.start <= sentence.end and math.isfinite(sentence.end), (data, sentence)
        assert 0 < len(sentence.text) <= 1000 and "\n" not in sentence.text, (data, sentence)
        sentence.model_dump_json()
    return "read"


def floods():
    """Each piece repeated to 100,000 characters: alone, and in the middle of each format's speech."""
    for piece in PIECES:
        flood = (piece * 100_000)[:99_000]
        yield piece, "a.txt", flood + "x"
        for name, text in SAMPLES.items():
            yield piece, name, text.replace("It", f"It{flood}", 1)


def timed(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def main(rounds=50_000):
    print(f"Damaged files: {dict(Counter(attempt(*damaged(seed)) for seed in range(int(rounds))))}")
    cases = [(timed(attempt, text.encode(), name), name, piece[:20]) for piece, name, text in floods()]
    print(f"Slowest of {len(cases)} floods: {max(cases)[0]:.2f} s {max(cases)[1:]}")
    slowest_s = max(timed(sentences.split, (piece * 100_000)[:100_000]) for piece in PIECES)
    print(f"Slowest flood to split: {slowest_s:.2f} s")
    prose = "St. Louis said that prices in the U.S. rose by 3.5% last year. " * 1630
    print(f"Prose of {len(prose):,} characters: {timed(transcripts.prose, prose):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
