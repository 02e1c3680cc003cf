#!/usr/bin/env python3
"""Checks that each link and picture in the Markdown under a folder leads to a file, and to a heading if it names one.

usage: check_links.py FOLDER
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

CODE = re.compile(r"^```.*?^```|`[^`\n]*`", re.MULTILINE | re.DOTALL)
LINK = re.compile(r'\]\(([^)\s]+)\)|\bsrc="([^"]+)"')


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for groups in LINK.findall(CODE.sub("", page.read_text(encoding="utf-8"))):
        link = "".join(groups)
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if "://" not in link and (not target.exists() or (anchor and anchor not in anchors(target))):
            yield link


def main() -> int:
    folder = Path(sys.argv[1])
    pages = [folder / "README.md", *sorted(folder.glob("docs/*.md"))]
    broken = [f"{page}: {link} leads nowhere" for page in pages for link in broken_links(page)]
    print("\n".join(broken) or f"The links of {len(pages)} pages are whole.")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
