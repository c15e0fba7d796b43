"""The fight for the GM, with every secret: styled text for a screen, Markdown and JSON."""
