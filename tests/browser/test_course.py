from playwright.sync_api import expect

from pages.steps import course, welcome
from tests.browser.driver import back, click, query, visit


def test_next_leads_from_home_through_every_step_to_plan(page, url):
    visit(page, url)
    click(page, "Start the course")
    for number, step in enumerate(course.PATH, 1):
        expect(page.locator(".stMain h2")).to_have_text(step.question)
        expect(page.locator(".way-on")).to_contain_text(f"Step {number} of {len(course.PATH)}")
        expect(page.get_by_text("Next:")).to_be_in_viewport(ratio=1)
        assert query(page)["step"] == step.name
        click(page, "Next:", exact=False)
    expect(page.locator(".stMain h1")).to_have_text("Plan")


def test_each_playground_is_one_click_from_home(page, url):
    visit(page, url)
    for card in welcome.cards():
        click(page, card.invitation)
        expect(page.locator(".steps [aria-current]")).to_contain_text("playground")
        back(page)
