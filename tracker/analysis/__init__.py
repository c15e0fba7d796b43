"""Exact odds, and the forecast. Import these only when used: their libraries load slowly."""
