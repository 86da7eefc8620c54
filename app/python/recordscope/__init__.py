"""Inspects TFRecord files, by calling the recordscope program."""

from recordscope._commands import check, compare, evaluate, explain, find, stats, window
from recordscope._frames import read
from recordscope._program import RecordscopeError, RecordscopeWarning
from recordscope._results import Evaluation, FeatureProfile, Finding, Findings, Matches, Profile

__all__ = [
    "Evaluation",
    "FeatureProfile",
    "Finding",
    "Findings",
    "Matches",
    "Profile",
    "RecordscopeError",
    "RecordscopeWarning",
    "check",
    "compare",
    "evaluate",
    "explain",
    "find",
    "read",
    "stats",
    "window",
]
