"""Totals from the players' phones. The app decides everything, and a phone only draws its view.

A phone's message changes no fight. It ends up in a seat, in the GM's open form, or in an offer.
"""
