"""Forms that post to the API, in a browser."""

from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from playwright.sync_api import expect

from tests.assist.cast import abstracts
from tests.browser.pressing import finish_jobs, press
from tests.product import PASSWORD


def visit(desk, page, path):
    desk.log_in(desk.team.director)
    page.goto(f"{desk.url}/projects/acl/{path}")


def test_a_form_is_sent_once_its_user_has_logged_in_again_in_another_tab(desk, page):
    user = desk.team.director.user
    visit(desk, page, "guidelines/edit/")
    page.get_by_label("Brief").fill("An hour of writing.")
    user.set_password(PASSWORD)
    user.save()
    Session.objects.all().delete()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("form [role=alert]")).to_contain_text("You are logged out.")

    other = desk.context.new_page()
    other.goto(f"{desk.url}/login/")
    other.get_by_label("Username").fill(user.username)
    other.get_by_label("Password").fill(PASSWORD)
    other.get_by_role("button", name="Log in").click()
    other.wait_for_url(f"{desk.url}/")

    press(page, "Save")
    expect(page.locator(".prose")).to_have_text("An hour of writing.")


def test_a_form_with_a_file_sends_it_and_opens_the_page_that_the_answer_names(desk, page):
    visit(desk, page, "models/")
    page.set_input_files("#file", {"name": "model.zip", "mimeType": "application/zip", "buffer": b"weights"})
    page.get_by_role("button", name="Upload").click()
    page.wait_for_url("**/models/1/")
    with default_storage.open(desk.team.project.jobs.get().args["file"]) as sent:
        assert sent.read() == b"weights"


def test_the_training_form_starts_a_run_of_the_chosen_length(desk, page):
    desk.team.add(abstracts(3), split="train")
    visit(desk, page, "models/")
    page.get_by_label("Minutes").fill("0.5")
    press(page, "Train")
    expect(page.get_by_role("heading", name="Training version 1")).to_be_visible()
    assert desk.team.project.model_versions.get().settings["minutes"] == 0.5


def test_a_failed_import_is_mended_without_a_second_upload(desk, page):
    def finish(button):
        press(page, button)
        assert page.url.endswith(f"/jobs/{desk.team.project.jobs.get(state='queued').pk}/")
        finish_jobs(page)

    visit(desk, page, "import/")
    table = b"name,prose\nTango,We propose Tango to reduce label noise.\n"
    page.set_input_files("#files", {"name": "papers.csv", "mimeType": "text/csv", "buffer": table})
    finish("Import without a preview")
    finish("Preview these files")
    page.get_by_label("Abstract column").select_option("prose")
    finish("Import")
    expect(page.locator("#outcome")).to_contain_text("Imported 1 document")
