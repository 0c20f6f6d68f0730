"""The question box, in a page of another origin."""

from selenium.webdriver import Keys

from studybot.api.site_tag import site_tag
from tests.browser.student import answered, ask, draft, style, tapped
from tests.classroom import FEES, MARKUP
from tests.programs import free_port

LIGHT, DARK = "rgb(255, 255, 255)", "rgb(28, 31, 36)"


def strict_site(room):
    policy = f"default-src 'none'; script-src {room.url}; connect-src {room.url}; style-src 'nonce-n'"
    return (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<style nonce="n">* { color: #900 !important; font-size: 40px } input { display: none }</style>'
    )


def test_a_conversation_by_keyboard_on_a_strict_site(page, room, box, other_site):
    room.writer.replies["Last: When was it built?"] = "When was the lighthouse built?"
    box(head=strict_site(room))
    page.driver.switch_to.active_element.send_keys(Keys.TAB)
    page.press(f"What is the pilot fee? {MARKUP}", Keys.ENTER)
    page.find("[role=status]", f"90 crowns {MARKUP}")
    assert style(page, page.find("h3", MARKUP), "color") == "rgb(27, 31, 36)"
    assert style(page, page.find("h1"), "fontSize") == "40px"
    page.find(".card", f"{FEES} line 1")
    marker = page.find("button", "Citation 1")
    marker.send_keys(Keys.ENTER)
    page.find(".viewer mark", f"90 crowns {MARKUP}")
    assert page.focused().text == FEES
    page.press(Keys.ESCAPE)
    assert (page.focused(), page.all(".viewer")) == (marker, [])

    answered(page, "What is the lighthouse?")
    assert "Taken as: When was the lighthouse built?" in answered(page, "When was it built?").text
    page.click("1:09, Ana")
    assert page.find(".viewer a").get_property("href") == "https://www.youtube.com/watch?v=aB3dE5gH7jk&t=69s"
    assert (page.run("return window.hacked"), page.all("img")) == (None, [])
    assert page.origins_called() - {other_site.origin} == {room.url}


def test_a_sites_shortcuts_take_none_of_the_typing(page, room, box):
    shortcuts = """<input id="search" aria-label="Search the site"><script>
      const jump = (event) => event.key === "/" && (event.preventDefault(), search.focus());
      for (const type of ["keydown", "keypress", "keyup"]) {
        for (const node of [window, document, document.documentElement]) node.addEventListener(type, jump);
        for (const node of [document, document.documentElement]) node.addEventListener(type, jump, true);
      }</script>"""
    box(head=shortcuts)
    page.field("Your question").click()
    page.press("What is in /var/log?")
    assert draft(page) == "What is in /var/log?"
    page.find("h1").click()
    page.press("/")
    assert page.focused().accessible_name == "Search the site"


def test_the_box_keeps_its_conversation_across_the_sites_pages(phone, room, box, other_site):
    page = phone
    box()
    answered(page, "What is a windlass?")
    page.fill("Your question", "And who")
    box(room.new_key(other_site.origin, course="bees"))
    assert page.all("article") == []
    box(head="<style>h1 { margin-bottom: 1000px }</style>")
    page.find(".answer", "crank")
    assert (draft(page), page.run("return scrollY")) == ("And who", 0)
    with tapped(room, "/v1/ask") as asked:
        answered(page, "Who turns it?")
        page.check("box-kept")
        page.click("New conversation")
        assert page.run("return localStorage.length") == 0
        answered(page, "What is the pilot fee?")
    assert [[turn["question"] for turn in body["history"]] for body in asked] == [["What is a windlass?"], []]


def test_the_best_passage_is_shown_until_the_answer_or_a_decline(page, room, box):
    room.writer.refused = ["Mona Lisa"]
    box()
    for question, ending in (
        ("What is the pilot fee?", "Citation 1"),
        ("Who painted the Mona Lisa?", "nearest"),
    ):
        room.line.held_after = "passages"
        ask(page, question)
        page.find(".reading", "Reading this passage (not the answer): ")
        room.line.held_after = None
        page.find("button, .note", ending)
        assert page.all(".reading") == []


def test_the_box_stays_small_with_its_progress_and_quotes_in_view(sized_page, room, box):
    page = sized_page
    room.share_files()
    box(head="<style>h1 { margin-bottom: 420px }</style>")
    assert page.find(".box").size["height"] < 200
    page.check("box-empty")
    answered(page, "What should I revise?")
    folded = len(page.all(".card"))
    page.click("Show all")
    assert folded == 3 < len(page.all(".card")) == len(page.all("button.marker"))
    room.line.held_after = "passages"
    ask(page, "What is the draught of the ferry?")
    page.find(".reading")
    page.until(lambda: all(page.is_in_view(page.find(part)) for part in (".working", ".reading", ".send")))
    page.check("box-working")
    room.line.held_after = None
    page.until(lambda: page.is_in_view(page.find(".card", "four metres")), "the quote to be in view")
    assert page.find(".box").size["height"] < 600
    page.check("box-answer")
    page.click("Citation 1")
    page.find(".sheet .line")
    page.until(lambda: page.is_in_view(page.find(".sheet .line")), "the mark to be in view")
    assert page.find(".box").size["height"] < 600
    page.check("box-source")


def test_the_box_follows_the_sites_theme_and_not_the_devices(page, box):
    def shows(colour):
        page.until(lambda: style(page, page.find(".box"), "backgroundColor") == colour, colour)

    page.look(theme="dark")
    night = ".night { background: oklch(20% 0.02 260); color: #eee } .auto { color-scheme: light dark }"
    box(head=f"<style>{night}</style>")
    shows(LIGHT)
    page.run("document.body.className = 'night'")
    shows(DARK)
    answered(page, "How often are the oak gates replaced?")
    page.check_every_look("box-on-a-dark-site")
    page.click("Citation 1")
    page.find("mark")
    page.check("box-source-on-a-dark-site")
    page.look(theme="light")
    page.run("document.body.className = ''; document.documentElement.className = 'auto'")
    shows(LIGHT)
    page.look(theme="dark")
    shows(DARK)
    for stated, site, colour in (("auto", "#fff", DARK), ("light", "#000", LIGHT), ("dark", "#fff", DARK)):
        box(attributes=f'data-theme="{stated}"', head=f"<style>body {{ background: {site} }}</style>")
        shows(colour)


def test_the_tags_course_title_and_page_attributes(page, room, box, other_site):
    key = room.new_key(other_site.origin, course="bees")
    box(key, 'data-course="Bees" data-title="Ask the <hive>"')
    page.find("h2", "Ask the <hive>")
    assert "dance" in answered(page, "How do bees show the way?").text
    box(attributes="data-page")
    page.run(f"location.hash = 'key={key}&course=bees'")
    page.find("h2", "Ask bees")
    assert "dance" in answered(page, "How do bees show the way?").text


def test_the_fallback_text_shows_only_while_the_server_is_down_or_hangs(page, room, other_site):
    page.open(other_site.publish(site_tag(f"http://127.0.0.1:{free_port()}", room.key)))
    page.find("p", "hasn't loaded")
    room.line.stalled = ("/static/",)
    room.line.requests.clear()
    url = other_site.publish(f"{site_tag(room.url, room.key)}<p>The rest of the page.</p>")
    page.run("location = arguments[0]", url)  # without waiting for it to load
    page.until(lambda: "/static/box.js" in room.line.requests)
    room.line.clear()
    page.field("Your question")
    assert [paragraph.text for paragraph in page.all("main > p")] == ["The rest of the page."]
