"""A project's pytest, unittest and doctest tests, rewritten as short programs that stand alone. Nothing here runs code.

A test becomes a `Usage`: its imports, fixtures, set-up and body as one list of steps. In that form every part of it
can be mutated or deleted, and what is left can be printed as a test that needs no `conftest.py`.
"""
