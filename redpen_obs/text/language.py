"""Tells English, which the built-in models need, from other languages."""

import re

_ENGLISH = re.compile(
    r"(?i)\b(?:the|of|and|is|are|were|has|have|had|that|this|with|for|than|from|it|you|they|not|by|at|its)\b"
)
_FOREIGN = re.compile(
    r"\b(?:el|la|los|las|una?|es|en|del?|que|y|por|con|tiene|más|les?|des|du|est|et|une|dans|sont|pas|plus|"
    r"der|die|das|ist|und|nicht|hat|ein|eine|von|im|mit|sind|als|não|uma?|em|da|tem|é|il|di|che|è|ha|della|"
    r"het|een|van|niet|heeft|och|är|har|og|er|på|jest|nie|się|w|bir|ve|bu|yang|dan|adalah|dari|"
    r"[Mm]illion(?:en|es)|mil+(?:ones|hões|ioni|joen))\b"
)
_OPENER = re.compile(r"(?:El|La|Los|Las|Les?|Der|Die|Das|Il|Het|De|En) [a-zA-Z]")
_ESTIMATE = re.compile(r"\best\.")
_WORD = re.compile(r"[^\W\d_]+")
LAST_LATIN_LETTER = "\u024f"


def is_english(text: str) -> bool:
    """A quick guess from the script and the small words. Text with no sign either way counts as English."""
    text = _ESTIMATE.sub("", text)[:1000]  # The "est." of an estimate is not the French "est".
    words = _WORD.findall(text)
    english = len(_ENGLISH.findall(text))
    other_script = sum(word[0] > LAST_LATIN_LETTER or word[-1] > LAST_LATIN_LETTER for word in words)
    if other_script * 3 > len(words) and other_script > english:
        return False
    accented = sum(word.islower() and not word.isascii() for word in words)
    foreign = len(_FOREIGN.findall(text)) + accented + bool(_OPENER.match(text))
    return foreign < 2 or foreign <= 2 * english
