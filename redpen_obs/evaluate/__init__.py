"""Scores an engine on labelled files."""
