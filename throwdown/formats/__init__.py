"""Other contests' bot formats."""
