"""Sentence splitting, quantities, and decoding of the files that users bring."""
