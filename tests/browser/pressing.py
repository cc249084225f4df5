def press(scope, name):
    """Press a button, and wait for the page that follows."""
    button = scope.get_by_role("button", name=name, exact=True)
    # A job's page reloads itself to show its buttons, and that reload is not the page that follows.
    button.wait_for()
    button.page.wait_for_load_state()
    with button.page.expect_navigation():
        button.click()
