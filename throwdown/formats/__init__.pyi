from .entries.loading import load_entries as load_entries
from .entries.options import LoadOptions as LoadOptions
