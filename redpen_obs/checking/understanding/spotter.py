"""Spots claims with a chat model, in one call a scan. It adds to what the built-in spotter finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from redpen_obs.checking.understanding import faithful
from redpen_obs.models import chat_format
from redpen_obs.models.chat import Request
from redpen_obs.models.chat_format import (
    Ask,
    choice_schema,
    clip,
    inert,
    list_schema,
    object_schema,
    one_line,
    text_schema,
    tokens,
)
from redpen_obs.models.reader import Reader
from redpen_obs.records import Claim, Context, Sentence, Trace, no_trace
from redpen_obs.spot import builtin
from redpen_obs.spot.scanner import GATE, Spotter
from redpen_obs.text import foreign
from redpen_obs.text.language import is_english

LINE_TOKENS, DETAILS_TOKENS = 120, 200
TALK_TOKENS, BRIEF_TALK_TOKENS = 450, 120
MEANING_CHARACTERS, SEARCH_CHARACTERS = 300, 80
TOKENS_A_CLAIM = 130
PEOPLE = 12
FOREIGN_SCORE = 0.3
"""Stands in for the English classifier: enough to pass the gate, not to hasten a scan."""
PICKED_SCORE = 0.6
"""The least score of a line that the model picks."""
PASSED_OVER = 0.6
"""What is left of the score of a built-in claim that the model does not pick."""


class Understood(BaseModel):
    line: int
    meaning: str = ""
    support: str = ""
    challenge: str = ""
    speaker: str = ""


class Scan(BaseModel):
    claims: list[Understood]


@dataclass(frozen=True)
class ChatSpotter:
    ask: Ask
    model: str
    builtin: Spotter
    reader: Reader
    trace: Trace = no_trace
    brief: bool = False
    """For a slow model: it reads less of the talk, and leaves the searches to code."""
    lines_a_call: int = 10

    def score(self, texts: Sequence[str]) -> list[float]:
        scores = zip(texts, self.builtin.score(texts), strict=True)
        return [score if is_english(text) else FOREIGN_SCORE for text, score in scores]

    def spot(self, window: Sequence[Sentence], fresh: Sequence[Sentence], context: Context) -> list[Claim]:
        """Raises `Unusable` if the answer cannot be read."""
        own = {(claim.sentence, claim.text): claim for claim in self.builtin.spot(window, fresh, context)}
        cut = builtin.candidates(
            window, fresh, context, self.reader, lambda claim: self._worth(claim) >= GATE, fragments=True
        )
        others = {(claim.sentence, claim.text): claim.but(score=self._worth(claim)) for claim in cut}
        candidates, talk = list((others | own).values()), builtin.with_fresh(window, fresh)
        claims = []
        for at in range(0, len(candidates), self.lines_a_call):
            some = candidates[at : at + self.lines_a_call]
            for claim, picked in zip(some, self.understand(some, talk, context), strict=True):
                if picked and builtin.stands_alone(picked.as_meant):
                    claims.append(picked.but(score=max(claim.score, PICKED_SCORE)))
                elif (claim.sentence, claim.text) in own:
                    claims.append(claim.but(score=PASSED_OVER * claim.score))
        return claims

    def understand(
        self, lines: Sequence[Claim], talk: Sequence[Sentence], show: Context
    ) -> list[Claim | None]:
        """Each line with what may be kept of the model's reading, or None if it is not picked."""
        lacks_speaker = any(not line.speaker for line in lines)
        guessable = [person.name for person in show.people[:PEOPLE]] if lacks_speaker else []
        parts = [
            "understand",
            *([] if self.brief else ["understand-searches"]),
            *(["understand-speaker"] if guessable else []),
        ]
        request = Request(
            self.model,
            "\n".join(map(chat_format.prompt, parts)),
            f"{_details(show)}<talk>\n{self._numbered(lines, talk)}\n</talk>",
            self._schema(len(lines), guessable),
            20 + TOKENS_A_CLAIM * len(lines),
        )
        answers = {one.line: one for one in reversed(chat_format.answer(self.ask, request, Scan).claims)}
        return [
            self._accepted(answers[number], line, talk, show) if number in answers else None
            for number, line in enumerate(lines, 1)
        ]

    def _worth(self, claim: Claim) -> float:
        return self.score([claim.as_meant.text])[0]

    def _schema(self, count: int, guessable: Sequence[str]) -> dict[str, Any]:
        fields: dict[str, dict[str, Any]] = {
            "line": {"type": "integer", "enum": list(range(1, count + 1))},
            "meaning": text_schema(MEANING_CHARACTERS),
        }
        if not self.brief:
            fields |= {"support": text_schema(SEARCH_CHARACTERS), "challenge": text_schema(SEARCH_CHARACTERS)}
        if guessable:
            fields["speaker"] = choice_schema(["", *guessable])
        return object_schema(claims=list_schema(object_schema(**fields), count))

    def _numbered(self, lines: Sequence[Claim], talk: Sequence[Sentence]) -> str:
        """The latest talk in order, with each numbered line in place of its sentence, or under it."""
        rows: list[str] = []
        room = BRIEF_TALK_TOKENS if self.brief else TALK_TOKENS
        numbered = list(enumerate(lines, 1))
        for sentence in reversed(talk):
            here = [(number, line) for number, line in numbered if _is_from(line, sentence)]
            numbered = [pair for pair in numbered if pair not in here]
            who = clip(inert(sentence.speaker or "?"), 12)
            rows += [f"{number}. {who}: {_shown(line)}" for number, line in reversed(here)]
            if rows and [line.text for _, line in here] != [sentence.text]:
                row = f"{who}: {clip(inert(sentence.text), LINE_TOKENS)}"
                room -= tokens(row)
                if room >= 0:
                    rows.append(row)
        return "\n".join(reversed(rows))

    def _accepted(self, answer: Understood, claim: Claim, talk: Sequence[Sentence], show: Context) -> Claim:
        if not claim.speaker and answer.speaker in [person.name for person in show.people]:
            claim = claim.but(speaker=answer.speaker, flags=(*claim.flags, "speaker_inferred"))
        meaning = one_line(answer.meaning)
        if not is_english(claim.text):
            meaning = foreign.with_english_countries(meaning, claim.text, faithful.language_of(claim))
        if meaning != claim.as_meant.text or not is_english(meaning):
            at = next((at for at, sentence in enumerate(talk) if _is_from(claim, sentence)), len(talk))
            before = [sentence.text for sentence in talk[:at]]
            is_whole = 0 < len(meaning) < MEANING_CHARACTERS and tokens(claim.text) <= LINE_TOKENS
            why = (
                faithful.objection(meaning, claim, before, show, self.reader) if is_whole else "it is cut off"
            )
            if why:  # Searches that were written for another meaning go with it.
                self.trace("meaning_rejected", said=claim.text[:200], meaning=meaning[:200], why=why)
                return claim
            claim = claim.but(meaning=meaning)
        return claim.but(
            supporting_query=one_line(answer.support)[:SEARCH_CHARACTERS],
            challenging_query=one_line(answer.challenge)[:SEARCH_CHARACTERS],
            flags=claim.flags if is_english(claim.text) else (*claim.flags, "translated"),
        )


def _is_from(line: Claim, sentence: Sentence) -> bool:
    return (line.sentence or "", line.quote) == (sentence.id, sentence.text)


def _shown(line: Claim) -> str:
    text = (
        line.text
        if is_english(line.text)
        else foreign.with_english_figures(line.text, faithful.language_of(line))
    )
    return clip(inert(text), LINE_TOKENS)


def _details(show: Context) -> str:
    people = "; ".join(
        f"{person.name} ({person.role})" if person.role else person.name for person in show.people[:PEOPLE]
    )
    details = {"Show": show.title, "Place": show.place, "People": people, "About": show.description}
    listed = ". ".join(f"{name}: {inert(value)}" for name, value in details.items() if value)
    return f"{clip(listed, DETAILS_TOKENS)}\n" if listed else ""
