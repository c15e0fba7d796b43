"""A campaign is a folder of ordinary saves, called chapters, which follow one another.

A chapter is either a fight or the time between two fights. The cast is everyone who lasts from one
fight to the next. If two computers both play on, the chapters *fork* into several *branches*.
"""
