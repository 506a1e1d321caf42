"""Agents as single files for other people's contests, built from the source that plays here."""

from throwdown.formats.export.targets import ALL_TARGETS, TARGETS, Target, target_named
from throwdown.formats.export.writing import DEFAULT_NAME, export_agent

__all__ = ["ALL_TARGETS", "DEFAULT_NAME", "TARGETS", "Target", "export_agent", "target_named"]
