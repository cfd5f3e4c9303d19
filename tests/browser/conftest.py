import itertools
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from ..site import PASSWORD

expect.set_options(timeout=30_000)
_numbers = itertools.count(100)


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def tokens(site):
    return {"head": site.add_user("head", "admin"), "dana": site.add_user("dana", "instructor")}


@pytest.fixture
def student(site, tokens):
    number = str(next(_numbers))
    body = {"number": number, "name": f"Example {number}", "instructors": ["dana"]}
    return SimpleNamespace(**site.api("students/", tokens["head"], body))


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()


@pytest.fixture
def visit(chromium, site):
    """Opens a signed-in browser. A script error or a request to another host fails the test."""
    problems, contexts = [], []

    def as_user(name, password=PASSWORD, at=site, **options):
        contexts.append(chromium.new_context(base_url=at.url, **options))
        contexts[-1].on("weberror", lambda error: problems.append(error.error))
        contexts[-1].on(
            "console", lambda line: "Content Security" in line.text and problems.append(line.text)
        )
        contexts[-1].on(
            "request",
            lambda request: request.url.startswith(at.url) or problems.append(request.url),
        )
        page = contexts[-1].new_page()
        page.goto("/")
        sign_in(page, name, password)
        return page

    yield as_user
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def editor(visit, student):
    page = visit("dana")
    page.get_by_role("button", name=f"New lesson {student.name}").click()
    page.wait_for_url("**/lessons/*/")
    return page


def write(page, text):
    page.get_by_label("Comment").fill(text)
    expect(page.locator("[data-field=text] [data-state]")).to_contain_text("✓")
    expect(page.locator(".clause").first).to_be_visible()
    expect(page.locator("#pending")).to_have_count(0)
