"""`python -m throwdown`."""

import sys

from throwdown.cli import main

if __name__ == "__main__":
    sys.exit(main())
