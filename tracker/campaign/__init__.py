"""A campaign: a folder whose chapters are ordinary saves."""
