#!/usr/bin/env python
"""In a checkout, the same as the `claimdesk` command."""

from reviewer.site.cli import main

if __name__ == "__main__":
    main()
