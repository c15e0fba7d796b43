"""The parts of a screen. Each draws only the lines in view."""
