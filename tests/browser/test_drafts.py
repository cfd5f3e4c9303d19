import pytest
from playwright.sync_api import expect

from .conftest import sign_in, write

pytestmark = pytest.mark.browser


@pytest.fixture
def stored(site, tokens, student):
    return lambda: site.api(f"lessons/?student={student.id}", tokens["dana"])["results"][0]["text"]


def state(page):
    return page.locator("[data-field=text] [data-state]")


def test_a_draft_survives_dropped_wifi(editor, stored):
    editor.context.set_offline(True)
    editor.get_by_label("Comment").fill("Typed in the hangar")
    expect(state(editor)).to_contain_text("kept on this device")
    editor.context.set_offline(False)
    expect(state(editor)).to_contain_text("✓")
    assert stored() == "Typed in the hangar"


def test_a_draft_survives_a_reload_before_it_was_sent(editor, stored):
    editor.route("**/text/", lambda route: route.abort())
    editor.get_by_label("Comment").fill("Typed just now")
    editor.reload()
    expect(editor.get_by_label("Comment")).to_have_value("Typed just now")
    editor.unroute("**/text/")
    expect(state(editor)).to_contain_text("✓")
    assert (stored(), editor.evaluate("localStorage.length")) == ("Typed just now", 0)


def test_a_save_whose_answer_was_lost_is_not_taken_for_someone_elses(editor, stored):
    editor.route("**/text/", lambda route: (route.fetch(), route.abort()), times=1)
    editor.get_by_label("Comment").fill("First")
    expect(state(editor)).to_contain_text("kept on this device")
    editor.get_by_label("Comment").fill("First and second")
    expect(state(editor)).to_contain_text("✓")
    assert stored() == "First and second"


def test_a_draft_survives_an_expired_login(editor, stored):
    editor.context.clear_cookies(name="sessionid")
    editor.get_by_label("Comment").fill("Typed after lunch")
    expect(editor.get_by_text("You are signed out")).to_be_visible()
    editor.reload()
    sign_in(editor, "dana")
    expect(state(editor)).to_contain_text("✓")
    assert stored() == "Typed after lunch"


def test_a_stale_save_is_refused_and_keeps_what_was_typed(editor, stored):
    other = editor.context.new_page()
    other.goto(editor.url)
    write(other, "Poor lookout")
    editor.get_by_label("Comment").fill("Mine")
    expect(editor.get_by_text("changed somewhere else")).to_be_visible()
    assert (stored(), editor.get_by_label("Comment").input_value()) == ("Poor lookout", "Mine")
    editor.get_by_role("button", name="Keep both").click()
    expect(state(editor)).to_contain_text("✓")
    assert stored() == "Poor lookout\nMine"


def test_too_long_a_comment_stays_in_the_box_with_the_reason(editor):
    editor.get_by_label("Comment").fill("x " * 5001)
    expect(editor.get_by_text("the limit is 10,000")).to_be_visible()
    editor.reload()
    expect(editor.get_by_label("Comment")).to_have_value("x " * 5001)


def test_text_that_missed_the_signature_is_shown_and_not_saved(editor, site, tokens, stored):
    write(editor, "Poor lookout")
    editor.route("**/text/", lambda route: route.abort())
    editor.get_by_label("Comment").fill("Poor lookout, and more")
    site.api(f"lessons/{editor.url.split('/')[-2]}/sign/", tokens["dana"], {})
    editor.reload()
    editor.unroute("**/text/")
    editor.get_by_label("give a reason").fill("Left something out")
    editor.get_by_role("button", name="Amend").click()
    expect(editor.get_by_label("Comment")).to_have_value("Poor lookout")
    expect(editor.locator("[data-unsent]")).to_contain_text("and more")
    assert stored() == "Poor lookout"


def test_a_detail_changed_offline_is_in_the_signed_lesson(editor):
    write(editor, "Poor lookout")
    editor.route("**/details/", lambda route: route.abort(), times=1)
    editor.get_by_label("Outcome").select_option("repeat")
    editor.get_by_role("button", name="Sign the lesson").click()
    expect(editor.locator(".reading")).to_contain_text("To repeat")


def test_what_is_typed_before_the_script_arrives_is_kept(editor, stored):
    held = []
    editor.route("**/lesson.js", lambda route: held.append(route))
    editor.reload(wait_until="commit")
    editor.get_by_label("Comment").fill("Typed at once")
    while not held:
        editor.wait_for_timeout(50)
    held[0].continue_()
    expect(state(editor)).to_contain_text("✓")
    assert stored() == "Typed at once"
