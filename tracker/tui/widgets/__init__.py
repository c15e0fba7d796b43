"""The parts of a screen or a modal."""
