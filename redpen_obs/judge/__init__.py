"""The judging stage: a claim and its evidence in, a verdict out."""
