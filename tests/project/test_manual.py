"""The manual is whole, and as new as the schema."""
import re
import subprocess
import sys

import pytest

from support.daemon import ROOT

pytestmark = pytest.mark.unsanitized

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_the_reference_is_up_to_date(tmp_path):
    subprocess.run([sys.executable, ROOT / "protocol/generate.py", tmp_path / "reference.md"],
                   check=True)
    assert (tmp_path / "reference.md").read_text() == (ROOT / "docs/reference.md").read_text(), \
        "run tests/record"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_manual_has_no_broken_link():
    assert [(page.name, file, anchor) for page in PAGES
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
            for target in [page.parent / file if file else page]
            if not target.exists() or anchor and anchor not in anchors(target)] == []


def test_only_the_reference_tabulates_the_defaults_of_limits():
    reference = ROOT / "docs/reference.md"
    table = reference.read_text().split("\n## Limits\n")[1].split("\n## ")[0]
    limits = "|".join(re.findall(r"^\| `(\w+)`", table, re.M))
    assert "message_bytes" in limits
    assert [(page.name, found) for page in PAGES if page != reference
            for found in re.findall(rf"^\| `({limits})`[^|]*\| \d", page.read_text(), re.M)] == []


def test_the_design_page_names_only_files_that_exist():
    named = re.findall(r"`([\w/]+/\w+\.(?:c|h|py))`", (ROOT / "docs/design.md").read_text())
    assert named
    assert [name for name in named
            if not (ROOT / name).exists() and not (ROOT / "server" / name).exists()] == []
