"""What the players know. This is the only code that reads a fight for them.

Start at `sources.py`. A *projection* is a fight with its secrets removed, as the plain values of
`views/players/model.py`. A *cover* is what the players read in place of a secret name, and to
*mask* a text is to replace its secret names with their covers.
"""
