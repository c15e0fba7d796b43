"""Files: encounters, saves, parties and the library."""
