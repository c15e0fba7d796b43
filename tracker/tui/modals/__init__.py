"""The `ModalScreen`s that open over a screen: forms, questions, text, and the command line."""
