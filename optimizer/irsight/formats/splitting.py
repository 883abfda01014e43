"""Cut a text whose functions begin with a header and end with a brace."""

import re
from collections.abc import Iterator


def stretches(text: str, boundaries: re.Pattern[str]) -> Iterator[tuple[str, bool]]:
    """Each stretch, and whether it is a function. One without its brace ends where the next begins.

    `boundaries` has the groups `opening` and `closing`; its other matches only hide text.
    """
    done, in_function = 0, False
    for boundary in boundaries.finditer(text):
        if boundary.lastgroup is None:
            continue
        begins = boundary.lastgroup == "opening"
        end = boundary.start() if begins else boundary.end()
        if in_function or (begins and end > done):
            yield text[done:end], in_function
            done = end
        in_function = begins
    if done < len(text):
        yield text[done:], in_function
