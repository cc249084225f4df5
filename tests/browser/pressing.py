"""Acts after which another page comes. Each waits until that page has loaded, with its scripts."""

from tests.jobs.worker import run_queued


def follow(control):
    """Click a link or a button."""
    # A job's page reloads itself to show its buttons, and that reload is not the page that follows.
    control.wait_for()
    control.page.wait_for_load_state()
    with control.page.expect_navigation():
        control.click()


def press(scope, name):
    follow(scope.get_by_role("button", name=name, exact=True))


def finish_jobs(page):
    """Run the jobs that the page is watching. Its reload would otherwise cut across the test's next act."""
    run_queued()
    page.wait_for_selector("[data-live]", state="detached")
    page.wait_for_load_state()
