"""From `studybot serve` in an empty folder to a working box on another origin, with no other command."""

import re
from urllib.parse import urljoin

import httpx
from selenium.webdriver import Keys

from tests.browser.teaching import ask_in_the_box, choose_files, choose_in_menu, sign_in
from tests.programs import STUDYBOT, eventually, free_port, running


def test_a_teacher_sets_up_a_course_site_and_can_get_back_in(page, other_site, tiny_base, tmp_path):
    (note := tmp_path / "harbour.md").write_text("The sluice opens at dawn to flush the channel.")
    command = [*STUDYBOT, "serve", "--port", str(free_port()), "--model", tiny_base]
    with (log := tmp_path / "log").open("w") as file, running(command, stderr=file) as server:
        eventually(lambda: "Ready." in log.read_text() or server.poll() is not None)
        link = re.search(r"http://\S+#link=\S+", log.read_text())[0]
        too_soon = httpx.post(
            urljoin(link, "/v1/ask"), json={"question": "Is it open?"}, trust_env=False, timeout=60
        )
        assert too_soon.json()["status"] == "declined"
        page.open(urljoin(link, "/report"))
        page.find(".lead", "Sign in and write the answer")
        page.open(link)
        page.find(".empty", "No files yet")
        assert "link=" not in page.driver.current_url
        page.check_every_look("console-first-run")
        choose_files(page, note)
        page.find("#files li", "Read 1 passage")
        assert (tmp_path / "course/harbour.md").read_text() == note.read_text()

        page.click("Put the question box on your site")
        page.fill("Your site’s address", other_site.origin + Keys.ENTER)
        tag, admin_key = (page.find("pre", words).text for words in ("<script", "sb_admin_"))
        page.find("#admin-keys li", "You")
        page.check_every_look("console-first-keys")
        choose_in_menu(page, "Sign out")
        page.find("h1", "Sign in")

        page.open(other_site.publish(tag))
        assert re.search(
            r"(?s)opens at dawn.*harbour\.md", ask_in_the_box(page, "When does the sluice open?")
        )

        page.open(link)
        page.find("[role=alert]", "has been used")
        sign_in(page, admin_key)
        page.find("article", "When does the sluice open?")
