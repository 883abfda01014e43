"""Answers an editor's questions about a document: what a name is, and what is known of it."""
