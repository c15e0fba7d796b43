"""Dice, the fight, its history and the command language. No files, no screens."""
