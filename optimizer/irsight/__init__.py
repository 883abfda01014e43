"""An optimizer for compiler IR as a library: text in, findings and text edits out."""


def is_compiled() -> bool:
    """Whether this is the wheel that mypyc has compiled."""
    return not __file__.endswith(".py")
