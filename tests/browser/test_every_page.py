"""Follows the links of the demo school, as each role, and checks one page of each kind.

Set SCREENSHOTS to a folder to keep a picture of each.
"""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

from ..site import Site, wait_for

pytestmark = pytest.mark.browser
NOT_PAGES = re.compile(r"/exports?/|/api/")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("demo")) as site:
        site.serve("--demo")
        wait_for(lambda: "all labelled" in site.log.read_text(), 900)
        assert not (site.folder / "home" / "school.sqlite3").exists()
        yield site


def crawl(page):
    waiting, kinds = ["/"], set()
    while waiting:
        url = waiting.pop(0)
        assert page.goto(url, wait_until="networkidle").ok, url
        yield re.sub(r"\W+", "-", urlsplit(url).path).strip("-") or "home"
        for link in page.eval_on_selector_all("a[href^='/']", "links => links.map(a => a.href)"):
            # Drafts are linked from the home page and signed lessons from elsewhere.
            path = re.sub(r"[A-Z]{3}\.\d+|\d+", "N", urlsplit(link).path)
            kind = (path, path == "/lessons/N/" and url == "/")
            if kind not in kinds and not NOT_PAGES.search(link):
                kinds.add(kind)
                waiting.append(link)


@pytest.mark.parametrize(
    ("user", "locale", "at_least"),
    [("admin", "en", 35), ("instructor", "zh-CN", 20), ("student", "en", 4)],
)
def test_pages_fit_a_phone_and_pass_axe(visit, demo, user, locale, at_least):
    password = re.search(r"Password: (\S+)", demo.log.read_text())[1]
    page = visit(user, password, at=demo)
    page.set_extra_http_headers({"Accept-Language": locale})
    problems, seen = [], 0
    for name in crawl(page):
        seen += 1
        assert page.locator("html").get_attribute("lang") == {"zh-CN": "zh-hans"}.get(
            locale, locale
        )
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            if page.locator(".chart").count():
                page.wait_for_timeout(400)  # Plotly redraws after a pause
            if page.evaluate("document.documentElement.scrollWidth") > width:
                problems.append(f"{name} is wider than {width}")
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{user}-{name}-{width}.png"), full_page=True)
            if width == (390 if locale == "en" else 1280):
                problems += [
                    f"{name}: {found['id']} at {found['nodes'][0]['html'][:150]}"
                    for found in Axe().run(page).response["violations"]
                    if found["impact"] in ("serious", "critical")
                ]
    assert problems == []
    assert seen >= at_least
