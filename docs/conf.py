"""The manual as a site: `make docs`."""

import dataclasses
import enum

from pydantic import BaseModel
from sphinx.ext.napoleon import GoogleDocstring

import throwdown

project, release = "Throwdown", throwdown.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc"]
html_theme, html_show_copyright = "furo", False
html_static_path, html_css_files = ["site.css"], ["site.css"]
myst_heading_anchors, myst_enable_extensions = 3, ["html_image"]

# The tutorial runs afresh, in a folder of its own, and any error fails the build.
nb_execution_mode, nb_execution_in_temp, nb_execution_timeout = "force", True, 600
nb_execution_raise_on_error, nb_output_stderr = True, "remove"

autodoc_member_order, autodoc_preserve_defaults = "bysource", True
python_use_unqualified_type_names, maximum_signature_line_length, toc_object_entries_show_parents = True, 90, "hide"
# Docstrings mark code as Markdown does.
default_role = "literal"


def setup(app):
    app.connect("autodoc-process-docstring", _tidy_docstring)
    app.connect("autodoc-process-signature", _tidy_signature)


def _tidy_docstring(app, what, name, value, options, lines):
    """Napoleon as an extension would take a field's first colon for its type."""
    if "Args:" in lines:
        lines[:] = GoogleDocstring(lines).lines()
    if what == "class" and issubclass(value, enum.Enum):
        lines += ["", f"One of {', '.join(f'`{member.name}`' for member in value)}.", ""]


def _tidy_signature(app, what, name, value, options, signature, returns):
    """A config's keys have a page of their own, and a record's fields are listed under it."""
    if what == "class" and issubclass(value, BaseModel):
        return "(**keys)", None
    if what == "class" and (dataclasses.is_dataclass(value) or issubclass(value, enum.Enum)):
        return "", None
    return None
