"""How hard the random tests look. `EFFORT=10 pytest` is a stress test."""

import os

EFFORT = int(os.environ.get("EFFORT", 1))
