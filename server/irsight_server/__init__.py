"""The language server and the command line of irsight, both thin over the same engine."""
