"""Many runs of one config: several seeds, or every combination of some values."""
