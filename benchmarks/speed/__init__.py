"""Every figure of docs/speed.md. Each part yields the rows of its table."""
