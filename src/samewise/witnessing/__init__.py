"""A model as a witness: it is shown the task and never the programs, and nothing that it says is taken on trust."""
