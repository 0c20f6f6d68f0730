"""What the console's tests share."""

from selenium.webdriver import Keys


def sign_in(page, key):
    page.fill("Admin key", key)
    page.click("Sign in", "button")


def choose_in_menu(page, words):
    page.click("Course:", "summary")
    page.click(words)


def ask_in_the_box(page, question):
    """Gives the exchange, once the answer is whole."""
    page.fill("Your question", question + Keys.ENTER)
    page.find("[role=group]", "Did this help?")
    return page.find("article", question).text


def choose_files(page, *paths):
    page.find("#picker").send_keys("\n".join(map(str, paths)))
