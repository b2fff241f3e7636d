"""The manual's code runs, its links lead somewhere, and it covers every public name."""

import re
from pathlib import Path

import pytest

import coda_widgets as cw

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def code_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [*filter(code_blocks, PAGES)], ids=lambda page: page.name)
def test_its_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for block in code_blocks(page):
        exec(compile(block, page.name, "exec"), namespace)
    explorers = [each for each in namespace.values() if isinstance(each, cw.ModelPanel)]
    waiting = [each for each in explorers if getattr(each, "hidden", False)]
    assert [each.error for each in explorers if each.error and each not in waiting] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_api_page_has_every_public_name():
    text = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in cw.__all__ if f"`{name}`" not in text] == []
