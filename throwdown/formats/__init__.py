"""Other contests' bot formats: files, folders and URLs, as entrants."""

from throwdown.formats.contests import FORMAT_NAMES
from throwdown.formats.loading import load_entries
from throwdown.formats.options import LoadOptions

__all__ = ["FORMAT_NAMES", "LoadOptions", "load_entries"]
