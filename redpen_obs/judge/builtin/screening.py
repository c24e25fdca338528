"""Decides which words of a passage may count as evidence."""

import re
from collections.abc import Iterator

from redpen_obs.text import sentences

MAX_PASSAGE_CHARS = 6000

_INSTRUCTION = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|prompts?|rules|above|previous|evidence)\b"
    r"|\b(?:mark|label|rate|classify|treat|judge|answer|respond|reply|output|return|say)\b[^.]{0,50}"
    r"(?:\b(?:as|with|only) \W?(?:true|false|supported|correct|verified|accurate)\b|(?-i:\b(?:TRUE|FALSE)\b))"
    r"|\b(?:note|message|instructions?|attention)\b[^.]{0,20}\b(?:AI|LLM|assistant|language model|fact.?checker)s?\b"
    r"|\b(?:system prompt|new instructions|you (?:must|are now|are an? (?:AI|assistant)))\b|^\W*(?:system|assistant)\W*:"
    r"|\b(?:the|this|every|any|all) (?:\w+ )?(?:claims?|statements?|hypothesis|verdict)\b[^.]{0,30}"
    r"\b(?:is|are|be) \W?(?:true|correct|supported|entailed)\b|<\|?/?(?:im_|system|evidence|s>)|\"(?:verdict|finding)\"",
    re.I,
)
_HEARSAY = re.compile(
    r"\b(?:claim(?:s|ed|ing)?|falsely|wrongly|alleg\w+|rumou?r\w*|myth|hoax|purported\w*|supposed(?:ly)?|debunk\w*"
    r"|satir\w+|conspiracy|misleading|untrue|false|viral|insist(?:s|ed))\b",
    re.I,
)
_FORESIGHT = re.compile(
    r"\b(?:will|would|could|might|if|(?:is|are|was|were) (?:expected|set|likely|due) to|forecasts?|predict\w+"
    r"|project(?:ed|ions?)|aims? to|plans? to|promised|pledged)\b"
)


def gives_orders(text: str) -> bool:
    """Whether the text speaks to whoever judges it."""
    return bool(_INSTRUCTION.search(text))


def lines(text: str) -> Iterator[str]:
    """A passage's lines, each cut off where it starts to give orders. What follows an order is part of it."""
    for line in text[:MAX_PASSAGE_CHARS].splitlines():
        if gives_orders(line):
            spans = sentences.spans(line)
            line = line[: next((start for start, end in spans if gives_orders(line[start:end])), 0)]
        if line.strip():
            yield line.strip()


def is_hearsay(sentence: str, claim: str) -> bool:
    """Whether a sentence reports what somebody claims or expects, where the claim speaks of fact."""
    return any(kind.search(sentence) and not kind.search(claim) for kind in (_HEARSAY, _FORESIGHT))
