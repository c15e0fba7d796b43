"""The layer between the terminal and Textual. It knows nothing of screens, forms or fights."""
