"""What opens over a screen: forms, lists, pages of text and the command line."""
