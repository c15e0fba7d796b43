"""Exact odds, and the forecast. Import these only when they are used: their libraries are slow to load."""
