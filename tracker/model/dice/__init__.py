"""Amounts, and where their rolls come from."""
