"""The expected figures are those of the `transformers` library, in 32 bits."""

import numpy as np
import pytest

from redpen_obs.models.encoder import Encoder

PAIRS = [
    ("The capital of Canada is Ottawa.", "Toronto is the capital."),
    ("How many people live in Berlin?", "Berlin has 3.5 million people living in it."),
    ("A man eats pizza.", "A man eats."),
]


@pytest.mark.parametrize(
    ("repo", "logits"),
    [
        ("cross-encoder/ms-marco-MiniLM-L6-v2", [[-1.54], [10.06], [2.07]]),
        (
            "cross-encoder/nli-MiniLM2-L6-H768",
            [[4.42, -2.95, -1.21], [-1.18, -2.51, 3.82], [-3.59, 3.93, -0.82]],
        ),
    ],
)
def test_bert_and_roberta_heads_match_the_reference(repo, logits):
    np.testing.assert_allclose(Encoder(repo, threads=1).classify(PAIRS), logits, atol=0.4)


def test_embeddings_match_the_reference_whatever_shares_their_batch():
    encoder = Encoder("sentence-transformers/all-MiniLM-L6-v2", threads=1)
    rows = encoder.embed(["word " * 5000, "Canada has 39 million people.", "", "broken \ud800 text"])
    np.testing.assert_allclose(rows[1, :6], [0.152, -0.047, 0.027, 0.04, -0.085, 0.02], atol=0.02)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)
    assert encoder.embed([]).shape == (0, 384)
