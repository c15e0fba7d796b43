"""One module for each full screen, and the steps that lead from one to another."""
