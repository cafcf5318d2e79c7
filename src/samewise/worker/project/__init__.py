"""Runs scenarios that were made from a project's tests against one version of that project."""
