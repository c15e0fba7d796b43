"""Dice: how they are written, and how the rules get them rolled."""
