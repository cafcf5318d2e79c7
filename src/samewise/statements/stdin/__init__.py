"""The layout of a script's stdin: reading it from a statement, and turning variables into text and back."""
