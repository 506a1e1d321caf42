"""A folder of results: its settings, its log of matches, the files beside them, and reading it back."""
