"""Whole repositories: what a change does to those who call the code, and which of several patches behave alike."""

from samewise.repositories.result import Change, RevisionResult
from samewise.repositories.revisions import compare_revisions

__all__ = ["Change", "RevisionResult", "compare_revisions"]
