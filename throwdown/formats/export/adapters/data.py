"""The name of an export's data. `packing.py` writes its value at the end of the file."""

PACKED_AGENT = ""
