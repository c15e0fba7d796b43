"""Parsing: a typed line becomes a `Phrase`, and binding turns that into a `Command`."""
