"""From a statement to a trusted program: prompts, sampling, early stopping and asking the user."""
