"""Steps that several screens share, each a chain of questions and forms."""
