"""The fight in a browser: live for the players, or as a replay in one file."""
