"""The manual as a site: `make docs`."""

import inspect

from sphinx.ext.napoleon import GoogleDocstring

import throwdown

project, release = "Throwdown", throwdown.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc"]
html_theme, html_show_copyright = "furo", False
myst_heading_anchors = 3

# The tutorial runs afresh, in a folder of its own, and any error fails the build.
nb_execution_mode, nb_execution_in_temp, nb_execution_timeout = "force", True, 600
nb_execution_raise_on_error, nb_output_stderr = True, "remove"

autodoc_default_options = {"members": True, "undoc-members": True, "exclude-members": "model_config"}
autodoc_member_order = "bysource"
# Docstrings mark code as Markdown does.
default_role = "literal"


def setup(app):
    app.connect("autodoc-process-docstring", _tidy_docstring)


def _tidy_docstring(app, what, name, value, options, lines):
    """Only functions list arguments. Napoleon as an extension would take a field's first colon for its type."""
    if what in ("function", "method"):
        lines[:] = GoogleDocstring(lines).lines()
    elif what == "data" and "\n".join(lines).strip() == inspect.getdoc(type(value)):
        lines.clear()
