"""Other contests' formats: their entries as entrants, and agents exported to them."""

from throwdown.formats.entries.loading import load_entries
from throwdown.formats.entries.options import LoadOptions

__all__ = ["LoadOptions", "load_entries"]
