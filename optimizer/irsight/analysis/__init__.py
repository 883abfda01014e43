"""Facts about a function. An analysis knows no format and changes no program."""
