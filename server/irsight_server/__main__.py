"""`python -m irsight_server` is `irsight`."""

from .cli.main import main

main()
