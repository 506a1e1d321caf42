"""Bot files, folders and URLs as entrants: telling their formats apart, and running them fairly."""
