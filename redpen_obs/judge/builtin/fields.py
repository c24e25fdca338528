"""Claims without a figure, against labelled values: "The capital of Canada is Toronto"."""

import re
import textwrap
from collections.abc import Iterator
from difflib import SequenceMatcher

from redpen_obs.judge.builtin import entries, matching, words
from redpen_obs.judge.builtin import shelf as shelves
from redpen_obs.judge.builtin.entries import Entry
from redpen_obs.judge.builtin.finding import Finding
from redpen_obs.judge.builtin.matching import Question
from redpen_obs.judge.builtin.shelf import Shelf
from redpen_obs.judge.builtin.statement import NEGATION, Statement

MAX_ITEM_WORDS = 8
_IDENTITY = re.compile(r"(?i)^(?:the |\S+(?: \S+){0,3}'s? ).*\bis\b|\bis (?:the |\S+(?: \S+){0,3}'s? )")
_RANKING = re.compile(r"(?i)\b(?:only|main|top|leading|biggest|largest|major|all|every|key|mostly)\b")
_DOUBT = re.compile(
    r"(?i)\b(?:former(?:ly)?|previous(?:ly)?|until|proposed|planned|observer|candidate|suspended"
    r"|claim\w*|disputed?)\b"
)


def judge(statement: Statement, shelf: Shelf) -> Iterator[Finding]:
    if statement.amounts or statement.years or _RANKING.search(statement.text):
        return
    asked = shelves.question(statement)
    found = [finding for entry in shelf.entries if (finding := _in_entry(statement, asked, entry))]
    agreeing = {finding.evidence.title for finding in found if finding.reason == "supported"}
    yield from (f for f in found if f.reason == "supported" or f.evidence.title not in agreeing)


def _in_entry(statement: Statement, asked: Question, entry: Entry) -> Finding | None:
    subject = matching.subject_named(asked, entry)
    if not subject or NEGATION.search(entry.key):
        return None
    levels = [level - subject for level in matching.labels(entry)]
    label = frozenset().union(*(level.all for level in levels))
    own = next((level for level in reversed(levels) if level.all - words.LIGHT), words.Terms())
    value = asked.terms.needed - subject - label
    label_named = bool(own.needed) and own.needed <= asked.terms.all
    if not value or (label & words.QUALIFIERS) - asked.terms.all:
        return None
    for item in entries.items(entry.value):
        bare = re.sub(r"\(.*?\)", "", item)
        if len(bare.split()) > MAX_ITEM_WORDS or NEGATION.search(item) or _DOUBT.search(item):
            continue
        stated = words.terms(item)
        # With its label unsaid, a value must speak for itself: "a constitutional monarchy", "President Lula".
        speaks = (
            len(value) > 1
            and bool(value - asked.names)
            and not own.needed & (words.MEASURES | words.QUALIFIERS)
        )
        official = "official" not in statement.text or "official" in f"{item} {entry.key}".lower()
        if value <= stated.all and (label_named or speaks) and official and not statement.in_past_tense:
            fact = f"{entry.caption()}: {item if len(entry.value) > 60 else entry.value}"
            return Finding("supported", 0.92, entry.evidence, entry.line, fact, f"The source lists {item}.")
    if label_named and value <= asked.names and _excludes(statement, value, entry):
        fact = f"{entry.caption()}: {entry.value}"
        explanation = (
            f"The source gives {textwrap.shorten(entry.value, 80)}, which is not what the claim names."
        )
        return Finding("contradicted", 0.92, entry.evidence, entry.line, fact, explanation)
    return None


def _excludes(statement: Statement, named: frozenset[str], entry: Entry) -> bool:
    """Whether the entry gives the one holder of a role, and the claim another. A list never excludes."""
    label = re.sub(
        r"\(.*?\)", "", entry.key if entries.label_terms(entry.key).needed else entry.heading
    ).strip()
    bare = re.sub(r"\(.*?\)|\d.*|, [A-Z.]+$", "", entry.value).strip()
    is_one_name = (
        bare[:1].isupper()
        and len(bare.split()) <= 4
        and not re.search(r"[;,]| and ", bare)
        and ";" not in entry.value
    )
    if not is_one_name or label.endswith("s") or not _IDENTITY.search(statement.text):
        return False
    # Another spelling, or a name that a note gives the role as well, is no error.
    notes = [line for line in entry.evidence.text.splitlines() if re.match(r"(?i)\W*notes?\b", line)]
    known = words.terms(" ".join([entry.value, *notes])).all
    given = words.terms(entry.value).all
    return not named & known and all(
        SequenceMatcher(None, a, b).ratio() < 0.5 or a[0] != b[0] for a in named for b in given
    )
