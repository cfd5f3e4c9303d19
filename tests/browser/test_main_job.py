import csv

import pytest
from playwright.sync_api import expect

from ..site import PASSWORD, Site
from .conftest import write

pytestmark = pytest.mark.browser
FIVE = (
    "Checklists were thorough. Good lookout before every turn. Readbacks were correct. "
    "Height wandered by 200 feet on downwind. Flared too high and landed hard."
)


def test_the_first_visitor_creates_the_admin_and_writes_a_comment(chromium, tmp_path):
    with Site(tmp_path) as site, chromium.new_page() as page:
        site.serve()
        site.start_worker_if_separate()
        page.goto(site.log.read_text().split("admin account at ")[1].split()[0])
        page.get_by_label("Username").fill("head")
        for field in page.get_by_label("Password").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Create").click()
        page.get_by_role("link", name="Add a student").click()
        page.get_by_label("Student number").fill("1")
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="New lesson").click()
        write(page, "对外观察不够。")
        expect(page.locator(".observation")).to_contain_text(["SAW.3"])


def test_from_a_comment_to_the_competency_report(editor, visit, student):
    write(editor, FIVE)
    row = editor.locator(".observation").filter
    expect(editor.locator(".highlights mark").nth(1)).to_have_text("Good lookout before every turn")
    row(has_text="SAW.3").locator(".toggle").click()
    row(has_text="PRO.3").get_by_role("button", name="Reject").click()
    row(has_text="COM.9").get_by_role("button", name="Flip").click()
    editor.get_by_label("Add a behaviour").fill("calm")
    editor.get_by_role("button", name="Strength WLM.1").click()
    expect(editor.locator(".confirmed .what")).to_contain_text(["SAW.3", "Needs work", "WLM.1"])

    admin = visit("head")
    admin.goto(f"/dashboard/?student={student.id}")
    expect(admin.get_by_role("row").filter(has_text="COM.9")).to_contain_text("1/1")
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Competency report (CSV)").click()
    rows = {
        x["competency"]: x
        for x in csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    }
    assert (rows["SAW"]["confirmed_strengths"], rows["COM"]["confirmed_faults"]) == ("1", "1")
    assert "PRO" not in rows


def test_a_signed_lesson_takes_at_most_fifteen_taps(visit, student, site, tokens, record_property):
    page = visit("dana", viewport={"width": 820, "height": 1180}, has_touch=True)
    taps = []

    def tap(target):
        taps.append(target)
        target.tap()

    tap(page.get_by_role("button", name=f"New lesson {student.name}"))
    tap(page.get_by_label("Comment"))
    write(page, FIVE)
    tap(page.locator("#confirm-confident"))
    expect(page.locator("#confirm-confident")).to_have_count(0)
    while waiting := page.locator(".suggested .toggle").count():
        tap(page.locator(".suggested .toggle").first)
        expect(page.locator(".suggested")).to_have_count(waiting - 1)
    for competency, grade in {"PRO": 4, "SAW": 4, "COM": 3, "FPM": 2}.items():
        tap(page.locator(f"#grade-{competency}-{grade}"))
    tap(page.get_by_role("button", name="Rest not observed"))
    tap(page.get_by_role("button", name="Sign the lesson"))
    expect(page.get_by_text("Signed by dana")).to_be_visible()

    (lesson,) = site.api(f"lessons/?student={student.id}", tokens["dana"])["results"]
    content = lesson["versions"][0]["content"]
    assert (
        len(content["observations"]) >= 5,
        len(content["grades"]),
        content["grades"]["FPM"],
    ) == (True, 9, 2)
    record_property("taps", len(taps))
    assert len(taps) <= 15


def test_reviewing_by_keyboard(editor):
    write(editor, "Good lookout before every turn. Forgot the landing checklist.")
    press, confirmed = editor.keyboard.press, editor.locator(".confirmed")
    press("Escape")
    press("2")
    expect(confirmed).to_contain_text(["PRO.3"])
    press("u")
    expect(confirmed).to_have_count(0)
    runner_up = editor.locator(".clause").last.locator(".runners-up button").first.inner_text()
    press("a")
    expect(confirmed).to_contain_text([runner_up])
    expect(editor.locator(".rejected")).to_contain_text(["PRO.3"])
    press("Control+Enter")
    expect(confirmed).to_contain_text(["SAW.3", runner_up])


def test_selected_words_become_evidence_after_an_emoji(editor):
    write(editor, "😀 Good lookout.\n😀 很镇定")
    for _ in range(2):
        editor.keyboard.press("Shift+ArrowLeft")
    editor.get_by_label("Add a behaviour").fill("WLM.9")
    editor.get_by_role("button", name="Strength WLM.9").click()
    expect(editor.locator(".clause:has(.confirmed) blockquote")).to_have_text("镇定")
    expect(editor.locator(".highlights mark").first).to_have_text("Good lookout")


def test_sign_disagree_amend_and_resolve(editor, visit, site, student):
    editor.get_by_label("Comment").fill("Poor lookout.")
    editor.get_by_role("button", name="Sign the lesson").dblclick()
    expect(editor.get_by_text("Signed by dana")).to_have_count(1)

    site.add_user(student.number, "student")
    learner = visit(student.number)
    learner.locator(".rows a").click()
    learner.get_by_text("I disagree").click()
    learner.get_by_label("Say why").fill("I did look.")
    learner.get_by_role("button", name="Send").click()

    editor.get_by_label("give a reason").fill("Too harsh")
    editor.get_by_role("button", name="Amend").click()
    editor.get_by_label("Comment").fill("Lookout was late.")
    editor.get_by_role("button", name="Sign the lesson").click()
    expect(editor.locator(".written")).to_contain_text(
        ["Lookout was late.", "Poor lookout.", "I did look."]
    )

    admin = visit("head")
    admin.locator(".attention a").click()
    admin.get_by_label("Resolution").fill("Amended.")
    admin.get_by_role("button", name="Close the disagreement").click()
    learner.reload()
    expect(learner.get_by_text("Amended.", exact=True)).to_be_visible()


def test_importing_a_file(visit, tokens):
    page = visit("head")
    page.goto("/setup/import/")
    data = "学号;日期;评语\n9001;2026年3月14日;着陆拉平偏高，方向保持较好".encode("gb18030")
    page.get_by_label("File").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": data}
    )
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Create these students").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Labelled: 1 / 1")).to_be_visible()
