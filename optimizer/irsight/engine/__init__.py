"""Runs the rules over a document, one function at a time, and applies their fixes."""
