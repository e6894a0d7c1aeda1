"""The review page in a real browser. Pages are slow to open, so each test tells a longer story."""

import shutil
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from serving import served
from support import read_rows

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=20_000)

FLAT = "The battery is flat."


@pytest.fixture(scope="module")
def browser(skip_without):
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        skip_without("Chromium")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=path) as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a tab. No tab may raise an error, break its content policy or call another server."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:

        def open_(url):
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda it: "Content Security" in it.text and faults.append(it.text))
            page.on(
                "request", lambda it: it.url.removeprefix("blob:").startswith(url) or faults.append(it.url)
            )
            page.goto(url)
            return page

        yield open_
    assert not faults


def row(page, text):
    return page.get_by_role("group", name=text, exact=True)


def give(line, points):
    line.get_by_role("button", name=f"{points} point").click()


def expect_mark(page, text, points):
    expect(row(page, text).locator(".facts")).to_contain_text(f"Your mark{points} of")


def test_marking_by_mouse_undoing_and_exporting(review, visit):
    with served(review) as url:
        page = visit(url)
        expect(page.locator(".text", has_text="<script>document.title=1</script>")).to_be_visible()
        assert page.locator("#groups img, #groups script").count() == 0
        denial = row(page, "The switch does not (goes against the reference) make a gap.")
        expect(denial.locator("mark.opposed")).to_have_css("text-decoration-style", "wavy")

        odd, usual = "the switch makes a gap in the circuit", "The switch makes a gap in the circuit."
        give(row(page, odd), 0)
        group = page.get_by_role("group", name="3 similar answers")
        for points in (2, 1):
            give(group, points)
            expect_mark(page, usual, points)
            expect_mark(page, odd, 0)
        page.get_by_role("button", name="Undo").click()
        expect_mark(page, usual, 2)

        other = row(page, FLAT).get_by_label("Other points")
        other.fill("3")
        other.press("Enter")
        assert "from 0 to 2" in other.evaluate("it => it.validationMessage")
        other.fill("0,25")
        other.press("Enter")
        expect_mark(page, FLAT, 0.25)
        expect(page.locator("#tally")).to_have_text("5 of 14 marked")

        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        rows = read_rows(download.value.path())
        assert [it["points"] for it in rows if it["answer"] in (FLAT, odd)] == ["0", "0.25", "0.25"]
        assert page.locator("#remaining b").inner_text() == str(sum(it["review"] == "yes" for it in rows))


def test_a_gradebook_waits_for_unreadable_answers_and_asks_about_flagged_ones(review, quiz, visit):
    quiz(["#NAME?", FLAT, "There is a gap."])
    with served(review) as url:
        page = visit(url)
        lost, button = row(page, "#NAME?"), page.get_by_role("button", name="Download")
        expect(lost.locator(".facts")).to_have_text("Needs your markNo proposal · Student 00")
        assert lost.locator(".proposed").count() == 0

        def choose_moodle():
            page.get_by_role("button", name="Export").click()
            # Until the dialog opens, the last one's choice is still checked.
            expect(button).to_be_visible()
            page.get_by_label("Totals to import into Moodle").check()
            expect(button).to_be_disabled()

        choose_moodle()
        expect(page.locator("#export-state")).to_contain_text("1 answer could not be read")
        expect(page.get_by_label("Accept the grader's")).to_be_hidden()
        page.keyboard.press("Escape")
        lost.press("Enter")
        expect(lost.get_by_label("Other points")).to_be_focused()
        page.keyboard.type("1\n")
        expect_mark(page, "#NAME?", 1)

        choose_moodle()
        page.get_by_label("Accept the grader's").check()
        page.get_by_label("Out of").fill("ten")
        button.click()
        expect(page.locator("#export-notes")).to_contain_text("give a number above 0")
        page.get_by_label("Out of").fill("12,5")
        with page.expect_download() as download:
            button.click()
        assert read_rows(download.value.path())[0]["Feedback: quiz"].startswith("bulb: 1 of 2")
        expect(page.locator("#export-notes")).to_contain_text("out of 12.5")


def test_marking_hundreds_by_keyboard_moves_nothing_on_the_screen(review, quiz, visit):
    words = product(
        ["switch", "battery", "wire", "bulb", "motor", "cell"],
        ["makes", "closes", "has", "lacks", "hides"],
        ["a gap", "a path", "a spark", "power", "heat"],
        ["in the circuit", "inside"],
    )
    quiz([f"The {' '.join(it)}." for it in words])
    with served(review) as url:
        page = visit(url)
        expect(page.locator(".row:focus")).to_be_visible()
        on_screen = """() => [...document.querySelectorAll('.row .text')]
            .map(it => [it.textContent, it.getBoundingClientRect().top]).filter(it => it[1] < innerHeight)"""
        before, order = page.evaluate(on_screen), page.locator(".text").all_text_contents()
        first, second, third = (text for text, _ in before[:3])
        proposed = row(page, first).locator(".proposed").inner_text()
        page.keyboard.press("Enter")
        page.keyboard.type("1.5\n")
        expect_mark(page, first, proposed)
        expect_mark(page, second, 1.5)
        expect(row(page, third)).to_be_focused()
        assert page.evaluate(on_screen) == before
        assert page.locator(".text").all_text_contents() != order

        page.keyboard.press("n")
        expect(page.locator("h1")).to_have_text("How do you get the salt?")
        page.keyboard.type("10\n")
        expect(page.locator('[data-state="marked"] .verdict')).to_have_text("10 of 10")
        page.keyboard.press("u")
        expect(page.locator('[data-state="marked"]')).to_have_count(0)
        page.keyboard.press("Control+z")
        expect_mark(page, second, 1)

        page.get_by_role("searchbox").fill("student 299")
        expect(page.locator(".text")).to_have_text(["The cell hides heat inside."])
        page.set_viewport_size({"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_failed_saves_show_as_failed_and_can_be_tried_again(review, visit):
    with served(review) as url:
        page = visit(url)
        expect(row(page, FLAT)).to_be_visible()
        Path("quiz.marks.sqlite").rename("elsewhere")
        give(row(page, FLAT), 1)
        expect(page.locator("#problem")).to_contain_text(
            "1 mark not saved. quiz.marks.sqlite: unable to open"
        )
        Path("elsewhere").rename("quiz.marks.sqlite")
    give(row(page, "=1+1"), 0)
    expect(page.locator("#problem")).to_contain_text("2 marks not saved. rtefw does not answer")
    expect(page.locator(".state", has_text="Not saved")).to_have_count(2)
    assert page.locator('[aria-pressed="true"]').count() == 0

    with served(review, urlsplit(url).port):
        page.get_by_role("button", name="Try again").click()
        expect_mark(page, FLAT, 1)
        expect_mark(page, "=1+1", 0)
        expect(page.locator("#problem")).to_be_hidden()


def test_two_tabs_with_a_token_never_overwrite_each_other(review, visit, monkeypatch):
    monkeypatch.setenv("RTEFW_TOKEN", "a-token-for-these-tests")
    with served(review) as url:
        one, two = visit(url), visit(url)
        one.get_by_label("RTEFW_TOKEN").fill("wrong")
        one.keyboard.press("Enter")
        expect(one.get_by_text("That is not the token.")).to_be_visible()
        for page in (one, two):
            page.get_by_label("RTEFW_TOKEN").fill("a-token-for-these-tests")
            page.keyboard.press("Enter")
            expect(row(page, FLAT)).to_be_visible()

        give(row(one, FLAT), 2)
        expect_mark(one, FLAT, 2)
        give(row(two, FLAT), 0)
        expect(two.locator("#problem")).to_contain_text("changed in another tab")
        expect_mark(two, FLAT, 2)
        give(row(two, FLAT), 0)
        expect_mark(two, FLAT, 0)
        one.evaluate("dispatchEvent(new Event('focus'))")
        expect_mark(one, FLAT, 0)


def test_marking_items_by_mouse_and_keyboard(rubric_quiz, review, visit):
    def expect_items(*verdicts, own):
        expect(birds.locator(".item b")).to_have_text(list(verdicts))
        expect(birds.locator(".item.own")).to_have_count(own)
        expect(page.locator("#save-state")).to_have_text("All saved")

    with served(review) as url:
        page = visit(url)
        birds = row(page, "Birds carry it up.")
        expect(page.locator("#rubric b")).to_have_text(["rise", "<i>cloud</i>", "boil"])
        give(birds, 0)
        expect_mark(page, "Birds carry it up.", 0)
        birds.get_by_role("button", name="cloud").click()
        expect_items("Missed", "Met", "No penalty", own=3)
        expect_mark(page, "Birds carry it up.", 2)
        page.keyboard.press("u")
        expect_mark(page, "Birds carry it up.", 0)
        page.keyboard.press("Delete")
        expect_items("Missed", "Missed", "No penalty", own=0)

        # Enter and U come before the replies, and must act on what the teacher sees.
        held = []
        page.route("**/marks", lambda route: held.append(route), times=1)
        for key in "ArrowRight", "Space", "Enter", "u":
            page.keyboard.press(key)
        expect(birds.locator(".state")).to_have_text("Saving…")
        held[0].continue_()
        expect_items("Met", "Missed", "No penalty", own=1)

        page.route("**/marks", lambda route: route.abort(), times=1)
        birds.get_by_role("button", name="cloud").click()
        expect(birds.locator(".state")).to_have_text("Not saved")
        birds.get_by_role("button", name="boil").click()
        expect(birds.locator(".item.own")).to_have_count(2)
        page.get_by_role("button", name="Try again").click()
        expect_items("Met", "Met", "Penalty", own=3)
        expect_mark(visit(url), "Birds carry it up.", 2)
