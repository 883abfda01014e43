"""One module for each rule. Its docstring is the rule's explanation, and its example is a test."""
