"""Makes, varies and shrinks worlds. Import this only once a program has asked something of its world."""
