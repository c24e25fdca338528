"""The judge that needs no chat model: figures are compared in code, and a small model reads the rest."""

from redpen_obs.judge.builtin.judge import BuiltinJudge

__all__ = ["BuiltinJudge"]
