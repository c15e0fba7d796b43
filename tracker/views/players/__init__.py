"""What players are shown. It is drawn from plain values, and nothing here may import a fight.

The GM's own replay and chronicle are drawn here too, from values that keep the secrets.
"""
