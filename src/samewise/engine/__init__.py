"""Runs programs on shared scenarios, and groups them by their traces."""
