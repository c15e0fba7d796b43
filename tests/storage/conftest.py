import sys

# These use fork, prlimit and a pty, and cannot even be imported on Windows.
collect_ignore = [] if sys.platform == "linux" else ["test_crashes.py"]
