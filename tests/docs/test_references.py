"""What the manual points at exists."""

import re
from urllib.parse import unquote

import pytest

from tests.docs.pages import PAGES, ROOT, name_of, prose

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_resolve(page):
    without_code = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", without_code):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or target.suffix != ".md" or anchor in anchors(target), link


@each_page
def test_make_targets_and_files_exist(page):
    text = page.read_text("utf-8")
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"))
    assert set(re.findall(r"(?m)(?:`|^\$ |^)make ([\w-]+)(?=[`\n]| +[A-Z#])", text)) <= set(targets)
    folders = "benchmarks|campaigns|docs|examples|optimizer|server|tests"
    for path in re.findall(rf"(?<![\w/.-])(?:{folders})/[\w/.-]*\w(?![\w/.-]*\*)", text):
        has_placeholder = re.search(r"[A-Z]{4}", path)
        assert has_placeholder or (ROOT / path).exists(), path
