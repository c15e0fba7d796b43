"""Running commands: one at a time, with undo and redo, and again after an amendment."""
