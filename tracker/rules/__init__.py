"""What all games share, and the base that each builds on."""
