"""Reading English: a statement's examples, constraints, layout of stdin, and what it allows of an answer."""
