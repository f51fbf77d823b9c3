"""`python -m anypage`."""

import sys

from anypage.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
