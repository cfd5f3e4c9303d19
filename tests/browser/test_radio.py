import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
RADIO = (
    "Tower: 😀 Speedbird 21, London Control, turn left heading 270\r\n"
    "Pilot: left heading 250, Speedbird 21\r\n"
    "塔台：😀国航1234，下降到3000米\r\n"
)


@pytest.fixture
def page(visit, student):
    page = visit("dana")
    page.goto(f"/transcripts/new/?student={student.id}")
    page.get_by_label("Transcript").fill(RADIO)
    page.get_by_label("callsign").fill("BAW21")
    page.get_by_role("button", name="Tag it").click()
    expect(page.locator(".keyword").first).to_be_visible()
    return page


@pytest.fixture
def keywords(site, tokens, student):
    def of_line(position):
        (transcript,) = site.api(f"transcripts/?student={student.id}", tokens["dana"])["results"]
        line = transcript["transmissions"][position]
        return {line["text"][x["start"] : x["end"]]: x["label"] for x in line["spans"]}

    return of_line


def word(page, position, text):
    return page.locator(f"#line-{position}").get_by_text(text, exact=True)


def test_keywords_in_order_and_a_finding_that_reaches_the_lesson(page, student):
    expect(page.locator("#line-0 small")).to_have_text(["CALLSIGN", "AREA", "ACTION", "OBJECT"])
    expect(page.locator("#line-1 mark").last).to_have_text("250")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("COM.5 Confirmed")).to_be_visible()
    page.get_by_role("link", name=student.name).click()
    expect(page.locator(".confirmed")).to_contain_text(["COM.5"])


def test_keywords_are_corrected_by_mouse_in_chinese_after_an_emoji(page, keywords):
    word(page, 2, "下").click()
    word(page, 2, "降").click()
    page.get_by_role("button", name="AREA").click()
    expect(page.locator("#line-2 .AREA")).to_contain_text("下降")
    assert keywords(2) == {"国航1234": "CALLSIGN", "下降": "AREA", "3000米": "OBJECT"}

    start, end = word(page, 0, "turn").bounding_box(), word(page, 0, "270").bounding_box()
    page.mouse.move(start["x"] + 1, start["y"] + 8)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + 8, steps=5)
    page.mouse.up()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Readback error")).to_have_count(0)
    assert keywords(0) == {"Speedbird 21": "CALLSIGN", "London Control": "AREA"}


def test_keywords_are_resized_retyped_and_removed_by_keyboard(page, keywords):
    page.locator("#line-0").focus()
    for key in ["ArrowRight"] * 5 + ["Shift+ArrowLeft", "Shift+ArrowRight", "4"]:
        page.keyboard.press(key)
    expect(page.locator("#line-0 small")).to_have_text(["CALLSIGN", "OBJECT", "ACTION", "OBJECT"])
    assert keywords(0)["London"] == "OBJECT"
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("2")
    expect(page.locator("#line-0 .AREA")).to_contain_text("London Control")
    page.keyboard.press("Delete")
    expect(page.locator("#line-0 .AREA")).to_have_count(0)
