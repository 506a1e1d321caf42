"""What was played: how it is stored, ranked, measured and shown."""
