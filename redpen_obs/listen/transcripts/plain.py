"""Text files: "Name: words" lines, with or without times, and prose."""

import re

from redpen_obs.text import sentences

from . import rows
from .clean import one_line, without_markdown
from .cues import CLOCK, Cue
from .speakers import labels

_TIME = rf"[\[(]?({CLOCK})(?: ?(?:-|–|-->) ?({CLOCK}))?[\])]?"
_TIME_FIRST = re.compile(rf"{_TIME}(?:\s+[-–|]\s+|\s+|$)(?![aApP]\.?[mM]\b)")
_TIME_AFTER_NAME = re.compile(
    rf"([^\W\d][^:!?\[(]{{0,50}}?)(?::? ?[\[(]({CLOCK})[\])]:?\s*|(?:\s\s+|\t)({CLOCK})$)"
)


def turns(text: str) -> list[Cue] | None:
    """The cues of a text that names its speakers or gives times; None for any other."""
    lines = [line.strip() for line in without_markdown(text).split("\n")]
    written = [line for line in lines if line]
    stamped = [_stamp(line) for line in written]
    if sum(bool(row.start) for row in stamped) * 8 < len(written) or sum(
        bool(row.start) for row in stamped
    ) < min(2, len(written)):
        stamped = [rows.Row(line) for line in written]
    # A time that stands alone is not a line that lacks a name.
    named = iter(labels([row.text for row in stamped if row.text and not row.speaker]))
    for index, row in enumerate(stamped):
        if row.text and not row.speaker:
            name, rest = next(named)
            stamped[index] = row._replace(speaker=name or "", text=rest)
    if not _is_dialogue(stamped):
        return None
    in_order = iter(stamped)
    found = _gather([next(in_order) if line else rows.Row("") for line in lines])
    if any(row.speaker for row in found):
        return rows.cues_of(found)
    # Times and no names are captions, as copied from a video's page: sentences run across them.
    return [Cue(cue.text, cue.start, cue.end) for cue in rows.cues_of(found)]


def prose(text: str) -> list[Cue]:
    return [Cue(one_line(sentence), opens=True) for sentence in sentences.split(without_markdown(text))]


def _stamp(line: str) -> rows.Row:
    if match := _TIME_FIRST.match(line):
        return rows.Row(line[match.end() :], start=match[1], end=match[2] or "")
    if match := _TIME_AFTER_NAME.match(line):
        return rows.Row(line[match.end() :], match[1].strip(), match[2] or match[3])
    return rows.Row(line)


def _is_dialogue(lines: list[rows.Row]) -> bool:
    """One label among many lines is a heading or a quotation, unless the text opens with it."""
    heads = [index for index, line in enumerate(lines) if line.speaker or line.start]
    return bool(heads) and (heads[0] == 0 or (len(heads) > 1 and len(heads) * 12 >= len(lines)))


def _gather(lines: list[rows.Row]) -> list[rows.Row]:
    """A row for each sentence. A line with no name or time belongs to the turn above it."""
    groups: list[list[rows.Row]] = []
    for line in lines:
        if not groups or line.speaker or line.start:
            groups.append([])
        groups[-1].append(line)
    found, speaker = [], ""
    for head, *rest in groups:
        speaker = head.speaker or speaker
        first, *others = sentences.split("\n".join(line.text for line in (head, *rest))) or [""]
        found.append(rows.Row(first, speaker, head.start, "" if others else head.end))
        found += [rows.Row(text, speaker) for text in others]
    return found
