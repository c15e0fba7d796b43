"""What players are shown, drawn from plain values. Nothing here can import a fight.

The GM's own replay and chronicle are drawn here too, from values that hold everything.
"""
