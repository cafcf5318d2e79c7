"""The stand-ins that make up a world, in the child. They are a convenience: the kernel remains the barrier."""
