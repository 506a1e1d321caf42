"""From a name, path or URL to a player."""
