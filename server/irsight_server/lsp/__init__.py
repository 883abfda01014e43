"""The language server: the only package that speaks the Language Server Protocol."""
