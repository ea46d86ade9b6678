import re

import pytest

from docs import generate
from docs.examples import PAGES, blocks

QUERIES = [
    pytest.param(text, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (_, text) in enumerate(blocks(page, "sql"))
]


@pytest.mark.parametrize("query", QUERIES)
def test_each_query_has_an_answer_in_the_demo(demo, query):
    assert demo.sql(query).fetchall()


def test_the_generated_pages_are_current():
    """`make docs` rewrites them."""
    for path, text in generate.pages().items():
        assert path.read_text("utf-8") == text, path.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
