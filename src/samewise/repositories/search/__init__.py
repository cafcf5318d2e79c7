"""Searches for a scenario that tells versions of a project apart: its tests, and mutants of them."""
