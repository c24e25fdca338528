from redpen_obs.listen.rehearing import Rehearing, rehear
from redpen_obs.listen.words import Word

SAID = "It cost 15 million dollars."


def timed(text, chance=0.9):
    return [Word(f" {word}", at / 2, at / 2 + 0.5, chance) for at, word in enumerate(text.split())]


def test_the_same_number_written_another_way_is_sure():
    readings = [("It cost $15,000,000.", -1), ("It cost fifteen million.", -1.1), ("It cost 50 million.", -4)]
    assert rehear(timed(SAID), SAID, lambda *_: readings) == Rehearing()


def test_a_close_second_or_a_guess_is_unsure():
    close = [(SAID, -1), ("It cost 15 billion dollars.", -1.3)]
    assert rehear(timed(SAID), SAID, lambda *_: close) == Rehearing(True, (SAID, close[1][0]))
    assert rehear(timed(SAID, chance=0.1), SAID, lambda *_: close[:1]) == Rehearing(True, (SAID,))


def test_in_a_long_sentence_only_the_claims_number_is_heard_again():
    words, spans = timed(f"In 2019 {'and so on ' * 12} {SAID} {'and so on ' * 8}"), []
    assert not rehear(words, SAID, lambda *span: spans.append(span) or [(SAID, -1)]).unsure
    [(start, end)] = spans
    assert start < 19 and end > 21.5 and end - start < 12
