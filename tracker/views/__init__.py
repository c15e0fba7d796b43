"""The fight in words: lines for a screen, Markdown, JSON, and what the players may see."""
