"""Tells whether a passage comes from, or speaks of, the source that a speaker names."""

import re

from redpen_obs.evidence import words
from redpen_obs.evidence.query import Query
from redpen_obs.evidence.web import guard
from redpen_obs.records import Claim, Passage

_GENERIC = words.phrase(
    "study report survey poll paper article analysis research researcher data figure number statistic "
    "review trial expert scientist doctor economist official government journal university institute "
    "recent latest major big new independent own found find show shown publish estimate conclude"
).split()
_LINKS = ("of", "for", "and", "the", "on", "&")


def name_of(claim: Claim) -> str:
    """The proper name in "a Lancet study". Empty for "a recent study", which no search could rule out."""
    tokens = [re.sub(r"['’]s$", "", token) for token in words.tokens(claim.named_source or "")]
    capitals = [
        at
        for at, token in enumerate(tokens)
        if token[0].isupper() and token.lower() not in ("a", "an", "the")
    ]
    if not any(
        words.stem(tokens[at]) not in _GENERIC and tokens[at].lower() not in words.filler() for at in capitals
    ):
        return ""
    if (
        capitals[0] == 0
        and len(capitals) > 1
        and words.stem(tokens[0]) in words.phrase("recent latest major").split()
    ):
        capitals = capitals[1:]
    end = capitals[0]
    while end + 1 <= capitals[-1] and (end + 1 in capitals or tokens[end + 1] in _LINKS):
        end += 1
    return " ".join(tokens[capitals[0] : end + 1])


def topic_of(claim: Claim, name: str) -> str:
    """What the source is said to be about. No figure: a source that is misquoted still exists."""
    own = {*words.phrase(name).split(), *_GENERIC}
    terms = [term for term in Query.of(claim.text).terms if term.is_topic]
    return " ".join([term.said for term in terms if not own.issuperset(term.wordings[0].split())][:5])


def mentions(passage: Passage, name: str) -> bool:
    """Generous, since a doubt must not close a check: the name's words, its initials or its site will do."""
    text = f"{passage.publisher} {passage.in_context}"
    stems = set(words.phrase(text).split())
    parts = [token for token in words.tokens(name) if token.lower() not in _LINKS]
    distinctive = [part for part in parts if words.stem(part) not in _GENERIC] or parts
    if stems.issuperset(map(words.stem, distinctive)):
        return True
    short = name.replace(".", "") if name.isupper() else "".join(part[0] for part in parts).upper()
    host = guard.host_of(passage.url)
    if "".join(distinctive).lower() in host.replace("-", ""):
        return True
    initials = "".join(token[0] for token in words.tokens(text) if token.lower() not in _LINKS)
    spelled_out = name.isupper() and short in initials
    return len(short) > 1 and (spelled_out or short in words.tokens(text) or short.lower() in host.split("."))
