"""The evidence stage: a claim goes in, and passages go into its ledger."""

from redpen_obs.evidence.retriever import Retriever, recipients

__all__ = ["Retriever", "recipients"]
