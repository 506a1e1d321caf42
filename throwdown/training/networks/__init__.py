"""Policy networks in torch."""
