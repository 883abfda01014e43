"""`irsight explain`."""

import sys
from argparse import Namespace

from irsight.rules.rule import Rule
from irsight.rules.table import RULES

from ..settings import one_of
from .status import Status
from .terminal import BOLD, painter
from .text_output import STYLES


def execute(arguments: Namespace) -> Status:
    paint = painter(sys.stdout)
    if arguments.rule is None:
        width = max(map(len, RULES))
        for rule in RULES.values():
            level = paint(STYLES[rule.level], f"{rule.level:7}")
            print(f"{paint(BOLD, rule.name.ljust(width))}  {level}  {headline(rule)}")
    else:
        rule = RULES[one_of("rule", arguments.rule, RULES)]
        print(f"{paint(BOLD, rule.name)} ({paint(STYLES[rule.level], rule.level)})\n")
        print(rule.explanation.strip())
    return Status.CLEAN


def headline(rule: Rule) -> str:
    """The first paragraph of its explanation."""
    return " ".join(rule.explanation.partition("\n\n")[0].split())
