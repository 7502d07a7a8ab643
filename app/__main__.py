"""Runs the command line for `python -m bindscope.app`."""

from .cli import main

raise SystemExit(main())
