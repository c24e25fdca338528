"""Runs the four checking stages, live or in batch."""
