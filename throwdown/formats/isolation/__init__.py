"""Entries in processes of their own. All that needs POSIX is in this folder.

referee ── launcher (warm, shared) ── supervisor (one a seat) ── the entry ── its children
"""
