"""The `irsight` command."""
