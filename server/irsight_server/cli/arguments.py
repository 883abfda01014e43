"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Final

from irsight import is_compiled
from irsight.formats.catalog import NAMES

from ..settings import SettingsError, rule_names
from ..version import VERSION

OUTPUT_FORMATS: Final = ("full", "concise", "json", "sarif", "github")


def parse_arguments(argv: list[str]) -> Namespace:
    parser = ArgumentParser(
        prog="irsight",
        description="Find and fix redundancy in compiler IR.",
        epilog="For the options of a command: irsight COMMAND --help",
        allow_abbrev=False,
    )
    build = " (compiled)" if is_compiled() else ""
    parser.add_argument("-V", "--version", action="version", version=f"irsight {VERSION}{build}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    # Only help and complaints need the commands that were not named.
    for name in _COMMANDS.keys() & argv[:1] or _COMMANDS:
        summary, add_options = _COMMANDS[name]
        description = f"{summary[0].upper()}{summary[1:]}."
        add_options(
            commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        )
    arguments, rest = parser.parse_known_args(argv)
    if arguments.command is None:
        parser.exit(2, parser.format_help())
    # argparse leaves over the operands that follow an option, and numbers such as `-1e5`.
    option_prefix = "--" if arguments.command == "run" else "-"
    unknown = [word for word in rest if word.startswith(option_prefix) and word not in ("-", "--")]
    if rest and (unknown or "operands" not in arguments):
        commands.choices[arguments.command].error(f"unexpected {' '.join(unknown or rest)}")
    if rest:
        arguments.operands += [word for word in rest if word != "--"]
    return arguments


def _check_options(parser: ArgumentParser) -> None:
    parser.epilog = "Exits 0 if no warning or error is left, 1 if some are, and 2 if it failed."
    add = parser.add_argument
    add("operands", nargs="*", metavar="PATH", help="files, folders, or - (default: this folder)")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--fix", action="store_true", help="apply the fixes, and report the rest")
    action.add_argument("--diff", action="store_true", help="print the fixes as a patch instead")
    for name, effect in ("select", "run only these rules, or ALL"), ("ignore", "skip these rules"):
        add(f"--{name}", type=_rules, action="extend", metavar="RULE,..", help=effect)
    _format_option(parser)
    add("--stdin-filename", metavar="FILE", help="the name that standard input goes by")
    add("--output-format", choices=OUTPUT_FORMATS, default="full", help="(default: full)")
    add("--statistics", action="store_true", help="count the findings of each rule instead")
    add("-j", "--jobs", type=_count, metavar="N", help="processes (default: one for each core)")


def _run_options(parser: ArgumentParser) -> None:
    _file_options(parser)
    parser.add_argument("operands", nargs="*", metavar="ARG", help="the arguments of @main")
    parser.add_argument("--profile", action="store_true", help="count what ran, on standard error")


def _explain_options(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="(default: list the rules)")


def _cfg_options(parser: ArgumentParser) -> None:
    _file_options(parser)
    parser.add_argument("--function", metavar="NAME", help="(default: one graph for each)")


def _server_options(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default, which clients may name")


def _file_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, or - for standard input")
    _format_option(parser)


def _format_option(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=NAMES, help="of a named file (default: by its suffix)")


def _rules(text: str) -> frozenset[str]:
    try:
        return rule_names(text.replace(",", " ").split())
    except SettingsError as error:
        raise ArgumentTypeError(error) from None


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number above 0, found `{text}`")
    return int(text)


_COMMANDS: Final = {
    "check": ("report errors and redundant code, or fix it", _check_options),
    "run": ("run a JIT IR or Bril program", _run_options),
    "explain": ("say what a rule finds, and why its fix is safe", _explain_options),
    "cfg": ("print flow graphs in Graphviz DOT", _cfg_options),
    "server": ("speak the Language Server Protocol on standard input and output", _server_options),
}
