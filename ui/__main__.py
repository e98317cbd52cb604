"""`python -m tickwell.ui` is the `tickwell` command."""

from .cli.main import main

raise SystemExit(main())
