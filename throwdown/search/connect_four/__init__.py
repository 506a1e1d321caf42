"""Connect Four, the reference game for the search."""
