"""Agents as single files for other people's contests, built from the source that plays here."""

from throwdown.formats.export.writing import export_agent

__all__ = ["export_agent"]
