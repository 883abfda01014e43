"""One small file of each format, and the command line's way with its bytes."""

import re
from dataclasses import dataclass
from pathlib import Path

from irsight_server.cli.sources import source_of
from tests.robustness.invariants import RULES, with_ignore
from tests.support.fixes import analysed, findings, fixable, fixed_alone

EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass(frozen=True)
class Sample:
    name: str
    comment: bytes
    header: bytes
    """A pattern for the first line of the function that has the findings."""

    @property
    def data(self):
        return (EXAMPLES / self.name).read_bytes()

    def with_comments(self, comment_for):
        """`comment_for` takes a line and its number, and gives a comment for it or None."""
        lines = self.data.split(b"\n")[:-1]
        comments = [comment_for(line, number) for number, line in enumerate(lines, 1)]
        return b"".join(
            line + (b" %b %b\n" % (self.comment, comment) if comment else b"\n")
            for line, comment in zip(lines, comments, strict=True)
        )

    def with_comment_on(self, wanted, comment):
        return self.with_comments(lambda _, number: comment if number == wanted else None)

    @property
    def header_line(self):
        return self.data.count(b"\n", 0, re.search(self.header, self.data).start()) + 1

    def single_fixes(self, data):
        """The bytes after each quick fix."""
        source, document = self._opened(data)
        return [source.encoded(fixed_alone(document, *found)) for found in fixable(document)]

    def ignorings(self, data):
        """The bytes after "Ignore here" on each finding."""
        source, document = self._opened(data)
        return [source.encoded(with_ignore(document, *found)) for found in findings(document)]

    def _opened(self, data):
        source = source_of(self.name, data, None)
        return source, analysed(source.format.name, source.text, RULES)


SAMPLES = [
    Sample("moves.jitir", b";", rb"func @"),
    Sample("side-exit.jitir", b";", rb"func @(?=[^}]*new )"),
    Sample("sum.ll", b";", rb"define "),
    Sample("stores.ll", b";", rb"define "),
    Sample("scale.bril", b"#", rb"@main\("),
    Sample("squares.bril", b"#", rb"@main"),
    Sample("total.v8bc", b"//", rb"\[generated"),
    Sample("points.jdump", b";", rb"---- TRACE 1 start"),
]
