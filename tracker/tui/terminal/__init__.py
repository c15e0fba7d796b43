"""Between the terminal and Textual. Nothing here knows of pages, forms or fights."""
