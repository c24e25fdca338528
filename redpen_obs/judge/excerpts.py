"""Fits the evidence into a prompt's token budget."""

import re
from collections.abc import Sequence

from redpen_obs.models.chat_format import clip, inert, tokens
from redpen_obs.records import Evidence
from redpen_obs.text import sentences

MAX_PASSAGES = 5
PASSAGE_TOKENS = 300
MIN_TOKENS = 40
HEADING_TOKENS = 50


def fenced(claim: str, evidence: Sequence[Evidence], budget: int) -> tuple[list[Evidence], str]:
    """The passages that fit, the most relevant first, and their fenced text. Addresses are never shown."""
    shown, blocks = [], []
    for item in _both_sides(evidence)[:MAX_PASSAGES]:
        heading = clip(inert(": ".join(filter(None, (item.title, item.section)))), HEADING_TOKENS)
        dated = f" (published {inert(item.date[:10])})" if item.date else ""
        opening, closing = f"<evidence {item.id}> {heading}{dated}\n", "\n</evidence>\n"
        room = budget - tokens(opening + closing)
        if room < MIN_TOKENS:
            break
        excerpt = _excerpt(claim, item.text, room if len(evidence) == 1 else min(room, PASSAGE_TOKENS))
        shown.append(item)
        blocks.append(opening + excerpt + closing)
        budget -= tokens(blocks[-1])
    return shown, "".join(blocks).rstrip()


def _both_sides(evidence: Sequence[Evidence]) -> list[Evidence]:
    """In order of relevance, but with the challenging search's best result no later than second."""
    ordered = list(evidence)
    challenger = next((item for item in ordered if item.purpose == "challenging"), None)
    if challenger and ordered.index(challenger) > 1:
        ordered.remove(challenger)
        ordered.insert(1, challenger)
    return ordered


def _excerpt(claim: str, text: str, budget: int) -> str:
    """The sentences and rows that share the most with the claim, in their own order."""
    parts = [inert(part) for line in text.splitlines() for part in sentences.split(line)]
    wanted = _stems(claim)
    kept: dict[int, str] = {}
    for index in sorted(range(len(parts)), key=lambda i: -len(wanted & _stems(parts[i]))):
        part = parts[index] if kept else clip(parts[index], budget - 1)
        if tokens(part) < budget:
            kept[index] = part
            budget -= tokens(part) + 1
    return "\n".join(kept[index] for index in sorted(kept))


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}|\d+|[^\W\da-z]{2}", text.casefold())}
