"""What on the web is not evidence: the speaker's own words reported, and copies of one text."""

import re
from collections.abc import Mapping, Sequence

from redpen_obs.evidence import words
from redpen_obs.evidence.query import Query, Term
from redpen_obs.records import Claim, Passage
from redpen_obs.text import quantities, sentences

_SAYS = re.compile(
    r"\b(sa(?:id|ys?|ying)|told|tells?|claim(?:s|ed|ing)?|assert\w+|insist\w+|argu(?:es|ed|ing)|state[sd]|stating|add(?:s|ed)"
    r"|tweet\w*|wrote|writes|post(?:s|ed)|declar\w+|alleg\w+|boast\w+|repeat\w+|warn\w+|according to)\b",
    re.IGNORECASE,
)
_HEARSAY = re.compile(
    r"\b(claim(?:s|ed|ing)? that|claim(?:ed|ing)\b|claim:|alleg\w+|rumou?r\w*|viral|boast\w+)", re.IGNORECASE
)
_RETRACTED = re.compile(r"^\W*(retracted|withdrawn)( article)?\s*[:\]]", re.IGNORECASE)
_NOT_A_NAME = {"speaker", "host", "guest", "candidate", "moderator", "mic", "microphone", "jr", "sr"}


class Echoes:
    """Finds the sentences that only report the claim being made."""

    def __init__(self, claim: Claim) -> None:
        self._topic = [term for term in Query.of(claim.text).terms if term.is_topic]
        self._figures = set(quantities.numbers(claim.text))
        self._said = _shingles(claim.quote) | _shingles(claim.text)
        names = [token for token in words.tokens(re.split(r"[,(]", claim.speaker or "")[0]) if len(token) > 1]
        surname = next((name for name in reversed(names) if name.lower() not in _NOT_A_NAME), "")
        self._speaker = re.compile(rf"\b{re.escape(surname)}\b", re.IGNORECASE) if surname else None

    def strip(self, passage: Passage, page_text: str) -> Passage | None:
        """The passage without such sentences, or None if nothing else is left."""
        about_speaker = bool(self._speaker and self._speaker.search(page_text))
        lines = passage.text.split("\n")
        kept = [self._strip_line(line, about_speaker, passage.kind == "fact_check") for line in lines]
        text = "\n".join(filter(None, kept))
        # A headline goes to the judge with every passage under it.
        title = passage.publisher if self._echoes(passage.title, about_speaker) else passage.title
        return passage.but(text=text, title=title) if text else None

    def _strip_line(self, line: str, about_speaker: bool, reviewed: bool) -> str:
        if reviewed and line.startswith('Rated "'):
            return line
        parts = sentences.split(line)
        kept = [part for part in parts if not self._echoes(part, about_speaker, reviewed)]
        return line if len(kept) == len(parts) else "\n".join(kept)

    def _echoes(self, sentence: str, about_speaker: bool, reviewed: bool = False) -> bool:
        if not self._repeats(sentence):
            return False
        quoted = bool(re.search(r'["“”]', sentence))
        verbatim = len(self._said & _shingles(sentence)) >= 2
        if self._speaker and self._speaker.search(sentence):
            return quoted or ":" in sentence or bool(_SAYS.search(sentence))
        by_pronoun = re.search(r"\b(he|she|they)\b", sentence, re.IGNORECASE) and _SAYS.search(sentence)
        if about_speaker and (by_pronoun or (quoted and not _SAYS.search(sentence))):
            return True
        return bool(_HEARSAY.search(sentence)) or (verbatim and (quoted or reviewed))

    def _repeats(self, sentence: str) -> bool:
        """Whether it gives the claim's topic with the claim's figures. A correction gives other figures."""
        stems = f" {words.phrase(sentence)} "
        held = sum(term.is_in(stems) for term in self._topic)
        if not self._figures:
            return held > 0.7 * len(self._topic)
        figures = {figure for figure in self._figures if not 1900 <= figure <= 2100} or self._figures
        return held >= 0.3 * len(self._topic) and not figures.isdisjoint(quantities.numbers(sentence))


class Originals:
    """Texts seen so far.

    A syndicated copy has most of one's phrases, nearly all of its figures and the same words of the claim.
    Pages from one template differ in just those.
    """

    def __init__(self, query: Query) -> None:
        self._topic = [term for term in query.terms if term.is_topic]
        self._seen: list[tuple[str, set[Term], set[tuple[str, ...]], set[str]]] = []

    def copied_from(self, url: str, text: str) -> str | None:
        """The address of the text that this one copies. Otherwise it is remembered as an original."""
        stems = f" {words.phrase(text)} "
        held = {term for term in self._topic if term.is_in(stems)}
        phrases, figures = _shingles(text), set(re.findall(r"\d[\d.,]*\d|\d", text))
        for original, its_terms, its_phrases, its_figures in self._seen:
            same_facts = held <= its_terms and _share(figures, its_figures) >= 0.85
            if original != url and same_facts and phrases and _share(phrases, its_phrases) >= 0.7:
                return original
        self._seen.append((url, held, phrases, figures))
        return None


def without_repeated_snippets(found: Sequence[Passage]) -> list[Passage]:
    """A snippet stays beside its page only if the page lacks its words, as one behind a paywall does."""
    page = [passage for passage in found if passage.kind != "snippet"]
    phrases = _shingles(" ".join(passage.text for passage in page)[:60_000])
    snippets = [passage for passage in found if passage.kind == "snippet"]
    return page + [
        snippet for snippet in snippets if not page or _share(_shingles(snippet.text), phrases) < 0.4
    ]


def mark_retracted(results: Mapping[str, Sequence[Passage]]) -> dict[str, list[Passage]]:
    """Marks what an index or its own title calls retracted, and every other result for the same paper."""
    withdrawn = [
        one for found in results.values() for one in found if one.retracted or _RETRACTED.match(one.title)
    ]
    addresses = {paper.url.lower().removeprefix("https://doi.org/") for paper in withdrawn}
    titles = {words.phrase(_RETRACTED.sub("", paper.title)) for paper in withdrawn}

    def marked(passage: Passage) -> Passage:
        title = _RETRACTED.sub("", passage.title).strip()
        if passage.url.lower().endswith(tuple(addresses)) or (titles and words.phrase(title) in titles):
            return passage.but(retracted=True, title=f"RETRACTED: {title}")
        return passage

    return {url: list(map(marked, found)) for url, found in results.items()}


def _shingles(text: str) -> set[tuple[str, ...]]:
    stems = words.phrase(text).split()
    return set(zip(stems, stems[1:], stems[2:], stems[3:], strict=False))


def _share(part: set[str] | set[tuple[str, ...]], whole: set[str] | set[tuple[str, ...]]) -> float:
    return len(part.intersection(whole)) / len(part) if part else 1.0
