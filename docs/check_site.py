"""Finds the faults of the built site that Sphinx passes in silence. `make docs` runs it."""

import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

DOCS = Path(__file__).parent
MAX_SIGNATURE = 1000


def faults(page: Path) -> Iterator[str]:
    article = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").find("article")
    if article is None or not article.select("section h1"):
        yield "the page is blank"
        return
    for tag in article.select("img[src], a[href]"):
        address = urlsplit(tag.get("src") or tag["href"])
        if not address.scheme and address.path and not (page.parent / unquote(address.path)).exists():
            yield f"{address.path} is missing"
    for section in article.select("section"):
        heading, *rest = (text for child in section.find_all(recursive=False) if (text := child.get_text(strip=True)))
        if not rest:
            yield f"the section {heading} is empty"
    for entry in article.select("dt.sig[id]"):
        description = entry.find_next_sibling("dd").find("p", recursive=False)
        if description is None or description.get_text().startswith(f"{entry['id'].rpartition('.')[2]}("):
            yield f"{entry['id']} has no description"
        if len(entry.get_text()) > MAX_SIGNATURE:
            yield f"the signature of {entry['id']} is too long to read"


if __name__ == "__main__":
    pages = [Path(sys.argv[1], f"{source.stem}.html") for source in (*DOCS.glob("*.md"), *DOCS.glob("*.ipynb"))]
    sys.exit("\n".join(f"{page}: {fault}" for page in sorted(pages) for fault in faults(page)) or 0)
