"""The training config: its keys, and reading, overriding and checking it."""
