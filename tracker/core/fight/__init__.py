"""The fight as a value: who is in it, what changed it, and its history."""
