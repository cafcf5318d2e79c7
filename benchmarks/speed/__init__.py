"""Every figure of docs/measurements/speed.md. Each part yields the rows of its table."""
