"""The teacher's console, against a server of two courses."""

import csv
import io
import re
from datetime import date, timedelta

import pytest
from selenium.webdriver import Keys
from sqlalchemy import delete, update
from typer.testing import CliRunner

from studybot import Answer, Citation, Location
from studybot.cli import app
from studybot.settings import load_settings
from studybot.storage.records.database import Records
from studybot.storage.records.keys import create_key, revoke_key
from studybot.storage.records.question_log import QuestionLog
from studybot.storage.records.schema import AskedRow, KeyRow
from studybot.storage.records.sign_ins import create_link
from tests.browser.drivers import Chromium
from tests.browser.teaching import ask_in_the_box, choose_files, choose_in_menu, sign_in

NOTES = {
    "tides.md": "# Tides\n\n## Spring tides\n\nSpring tides come at new and full moon.\n\n"
    "## Tide tables\n\nA tide table gives heights above chart datum.",
    "scan.bin": "\0\1\2",
}
SPRING = "When do spring tides come?"
_DROP = """const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([arguments[1]], arguments[0]));
document.getElementById("drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));"""


class Classroom:
    def __init__(self, running):
        self.url, self.http, self.root = running.url, running.http, running.root
        self.records = Records(load_settings(data=running.root / "data"))
        self.admin, self.student = self.key(admin=True), {"Authorization": f"Bearer {self.key()}"}

    def key(self, admin=False, course="sea"):
        return create_key(self.records, str(self.root / f"{course}.index"), "", admin, [], 0)[1]

    def enter(self, page, route):
        page.open(self.url + route)
        sign_in(page, self.admin)
        page.find("nav")
        page.until(lambda: page.run("return document.readyState") == "complete")  # so its script has run

    def ask(self, question, **fields):
        return self.http.post("/v1/ask", json={"question": question} | fields, headers=self.student)

    def rate(self, reply, helpful, comment=""):
        rating = {"answer_id": reply.headers["x-studybot-answer"], "helpful": helpful, "comment": comment}
        self.http.post("/v1/feedback", json=rating, headers=self.student).raise_for_status()

    def asked_before(self, days, question, source=None, heading=None, typed=None):
        """Into the log itself, since no question can be asked in the past."""
        place = {"source": source, "location": Location(line=5, heading=heading), "highlighted": False}
        answer = (
            Answer(status="answered", answer="So it is [1].", citations=[Citation(n=1, quote="So.", **place)])
            if source
            else Answer(status="declined", answer="No.")
        )
        name = f"{days} {question}"
        QuestionLog(self.records, 90).add(
            name, str(self.root / "sea.index"), typed or question, question, answer
        )
        self.execute(update(AskedRow).where(AskedRow.id == name).values(day=date.today() - timedelta(days)))

    def execute(self, statement):
        with self.records.writing() as session:
            session.connection().execute(statement)


@pytest.fixture(scope="module")
def _classroom(school):
    with school(notes=NOTES) as running:
        yield Classroom(running)


@pytest.fixture
def room(_classroom):
    """With no questions asked yet."""
    admin = {"Authorization": f"Bearer {_classroom.admin}"}
    _classroom.http.get("/report.csv", headers=admin)  # which waits for the log's last entries
    _classroom.execute(delete(AskedRow))
    return _classroom


def card(page, words):
    return page.find("article", words)


def texts(page, selector):
    return [node.text for node in page.all(selector)]


def test_signing_in_changing_course_revoking_and_signing_out(page, room):
    page.open(f"{room.url}/report")
    sign_in(page, room.admin[:-1])
    page.find("[role=alert]", "unknown or revoked")
    page.check_every_look("console-sign-in")
    sign_in(page, room.key())
    page.find("[role=alert]", "That is a site key")
    sign_in(page, room.admin)
    page.find(".empty", "Nobody has asked")
    assert page.run("return document.cookie") == ""

    page.open(f"{room.url}/report?course=bees")
    page.find("h1", "Sign in to bees")
    sign_in(page, room.admin)
    page.find("[role=alert]", "Give an admin key for bees")
    sign_in(page, bees := room.key(admin=True, course="bees"))
    page.find("summary", "Course: bees")
    choose_in_menu(page, "Change to sea")
    page.find("summary", "Course: sea")

    revoke_key(room.records, bees)
    choose_in_menu(page, "Change to bees")
    page.find("h1", "Sign in to bees")
    page.open(f"{room.url}/console")
    page.click("Course:", "summary")
    page.find("a", "Sign in to another course")
    page.check_every_look("console-menu")
    page.click("Sign out")
    page.find("h1", "Sign in")
    page.open(f"{room.url}/report")
    page.find("h1", "Sign in")


def test_another_sites_page_can_do_nothing_with_the_teachers_cookie(page, room, other_site):
    room.enter(page, "/console/keys")
    before = texts(page, "#admin-keys li")
    page.open(
        other_site.publish(
            f'<form method="post" action="{room.url}/console/sign-out"><button>Go</button></form>'
        )
    )
    tried = """const [server, done] = arguments, credentials = "include";
    const unasked = { method: "POST", mode: "no-cors", credentials, body: new Blob(["{}"]) };
    fetch(`${server}/console/keys/admin`, unasked).catch(() => {})
      .then(() => fetch(`${server}/report.csv`, { credentials }))
      .then(() => done("read"), () => done("hidden"));"""
    assert page.driver.execute_async_script(tried, room.url) == "hidden"
    page.click("Go")
    page.until(lambda: page.driver.current_url.endswith("/sign-out"))
    page.open(f"{room.url}/console/keys")
    assert texts(page, "#admin-keys li") == before != []


def test_files_are_added_refused_replaced_and_removed(page, room, tmp_path):
    name = "week #2 & 100%.md"
    (good := tmp_path / name).write_text("The pilot's fee is 90 crowns.\n\n![](chart.png)")
    (bad := tmp_path / "holiday.exe").write_bytes(bytes(range(256)))
    room.enter(page, "/console/files")
    assert "Not read" in page.find("#files li", "scan.bin").text
    choose_files(page, good, bad)
    assert len(page.find("#uploads li", "Refused").find_element("css selector", ".reason").text) > 20
    assert re.search(r"Read 1 passage\nNote .*picture", page.find("#files li", name).text)
    assert not (room.root / "sea/holiday.exe").exists()
    page.check_every_look("console-files")

    page.look("phone")
    page.run(_DROP, name, "The pilot's fee is 75 crowns.")
    page.click("Replace", "dialog button")
    page.find("[role=status]", "Replaced")
    page.click(f"Remove {name}")
    page.find("dialog", "can’t be undone")
    page.check_every_look("console-confirming")
    page.click("Cancel")
    page.gone("dialog")
    assert "75" in (room.root / "sea" / name).read_text()
    page.click(f"Remove {name}")
    page.click("Remove", "dialog button")
    page.gone("#files li", name)
    assert not (room.root / "sea" / name).exists()


@pytest.mark.parametrize("page", [Chromium], indirect=True)  # Firefox's driver can't drag from the disk
def test_a_dropped_folder_keeps_its_shape_and_leaves_its_hidden_files_behind(page, room, tmp_path):
    (week := tmp_path / "week 3/slides").mkdir(parents=True)
    (week / "buoys.txt").write_text("A red buoy marks the port side.")
    (week / ".DS_Store").write_text("Litter.")
    room.enter(page, "/console/files")
    data = {"items": [], "files": [str(week.parent)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        page.driver.execute_cdp_cmd("Input.dispatchDragEvent", {"type": step, "x": 9, "y": 200, "data": data})
    page.find("#files li", "week 3/slides/buoys.txt")
    page.gone("#uploads li")


def test_the_tag_that_is_printed_for_a_second_course_works_as_it_is(page, room, other_site, monkeypatch):
    monkeypatch.setenv("STUDYBOT_DATA", str(room.root / "data"))
    command = ["keys", "create", "--index", str(room.root / "bees.index"), "--origin", other_site.origin]
    tag = re.search(r"(?s)<p .*</script>", CliRunner().invoke(app, command).stderr)[0]
    page.open(other_site.publish(tag.replace("https://YOUR-SERVER", room.url)))
    assert "show the way" in ask_in_the_box(page, "Why do bees dance?")


def test_a_signed_in_teacher_needs_no_key_on_the_study_page(page, room):
    room.enter(page, "/console")
    page.click("Course:", "summary")
    page.open(page.find("a", "Open the study page").get_property("href"))
    assert "full moon" in ask_in_the_box(page, SPRING)


def test_a_site_key_is_made_copied_and_revoked(page, room):
    site = f"https://{page.driver.name}.school.example"
    page.look("phone")
    room.enter(page, "/console/keys?course=studybot")
    for mistaken in ("my site", "physics", "ana@school.example", "physics.101"):
        page.run("document.querySelector('.fault')?.remove()")
        page.fill("Your site’s address", mistaken + Keys.ENTER)
        page.find("[role=alert]", "not a site's address")
    page.fill("Your site’s address", f"{site}/physics" + Keys.ENTER)
    tag = page.find("pre", "<script").text
    page.find(".warning", "only this computer")
    page.click("Copy the tag")
    page.find("[role=status]", "Copied.")
    page.check_every_look("console-keys")
    page.fill("Your site’s address", Keys.CONTROL + "v")
    page.until(lambda: page.field("Your site’s address").get_property("value").split() == tag.split())

    headers = {"Authorization": f"Bearer {re.search('sb_site_[0-9a-f]+', tag)[0]}", "Origin": site}
    assert room.http.get("/v1/models", headers=headers).status_code == 200
    page.click(f"Revoke {site}")
    page.click("Revoke", "dialog button")
    page.find("#site-keys li", f"{site} Revoked")
    assert room.http.get("/v1/models", headers=headers).status_code == 401


def test_the_report_keeps_questions_apart_and_shows_the_students_own_words_and_comments(page, room):
    lookalikes = ["What is C++?", "What is C#?", "Is x > 0?", "Is x < 0?", "What is <img src=x>?"]
    for question in [*lookalikes, "what is c++"]:
        room.ask(question, strictness=1)
    room.ask("Why is that?", history=[{"question": "What is chart datum?"}], strictness=1)
    complaints = [
        f"{number}: it doesn't say why. {'I need more. ' * 8 * number}That is all." for number in range(7)
    ]
    praise = ["Clear | thanks", "<b>Good</b>", "Just what I needed"]
    for comment in [*complaints, *praise]:
        room.rate(room.ask(SPRING, strictness=0), comment in praise, comment)
    room.enter(page, "/report")

    assert sorted(texts(page, "h3")) == sorted([*lookalikes, SPRING, "Why is that?"])
    assert "Asked 2 times" in card(page, "++").text
    assert "Why is that?\nTaken as: Why is chart datum?" in card(page, "Why is that?").text
    assert (sorted(texts(page, ".comments.bad li")), sorted(texts(page, ".comments.good li"))) == (
        complaints,
        sorted(praise),
    )
    assert texts(page, ".sources li")[0] == "tides.md, line 5, “Spring tides”"
    table = room.http.get("/report.csv", auth=("", room.admin)).content.decode("utf-8-sig")
    rows = {row["students_words"]: row for row in csv.DictReader(io.StringIO(table))}
    assert rows["Why is that?"]["question"] == "Why is chart datum?"
    assert sorted(rows[SPRING]["rated_down_comments"].splitlines()) == complaints

    page.look("phone")
    broken_words = """
    const walk = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (walk.nextNode()) for (const { 0: word, index } of walk.currentNode.data.matchAll(/[a-z]+/gi)) {
      const range = new Range(), node = walk.currentNode;
      range.setStart(node, index), range.setEnd(node, index + word.length);
      if (range.getClientRects().length > 1 && !node.parentElement.closest(".unseen")) broken.push(word);
    }
    return broken;"""
    assert page.run(broken_words) == []
    page.run("arguments[0].scrollIntoView()", page.find("#gaps"))
    page.check_every_look("console-gaps")


def test_the_report_counts_by_day_and_by_topic_and_each_leads_to_its_questions(page, room):
    for days in range(27):
        room.asked_before(days % 9, f"Is there a seminar in week {days}?")
    for days in (2, 3, 12):
        room.asked_before(days, SPRING, "tides.md", "Spring tides")
    room.asked_before(12, "When does the sluice open?", "notes.txt")
    room.enter(page, "/report")
    assert texts(page, "dd") == ["31", "27", "0", "0"]
    assert [row.split() for row in texts(page, "tbody tr")] == [
        ["Not", "found", "in", "the", "course", "27", "0"],
        ["Spring", "tides", "tides.md", "3", "0"],
        ["notes.txt", "1", "0"],
    ]
    assert len(page.all(".chart g")) == 10
    page.check_every_look("console-report")

    page.look("phone")
    assert len(page.all("#gaps article")) == 25
    page.click("Next")
    page.until(lambda: len(page.all("#gaps article")) == 2)
    page.click("Spring tides", "a")
    page.until(lambda: texts(page, "h3") == [SPRING])
    page.click("Each day’s numbers")
    day = date.today() - timedelta(12)
    assert page.find("tr", f"{day.day} {day:%b}").text.split()[-2:] == ["2", "0"]
    page.click(f"{day.day} {day:%b}", "a")
    page.until(lambda: texts(page, "h3") == [SPRING, "When does the sluice open?"])


def test_the_teacher_closes_a_gap_and_loses_no_other_draft(page, room):
    question, unfinished = "When is the field trip?", "Who marks the essays?"
    for asked in (question, unfinished, "Who won the cup?"):
        assert room.ask(asked, strictness=1).json()["status"] == "declined"
    room.enter(page, "/report")
    page.click(f"Write the answer to {unfinished}")
    page.fill("Your answer", "They are marked by")
    page.click("Set aside Who won the cup?")
    page.find("#others article", "Set aside")
    page.click(f"Write the answer to {question}")
    writer = card(page, question)
    field, save = (writer.find_element("css selector", part) for part in ("[name=answer]", "form button"))
    field.send_keys("...")
    save.click()
    page.find("[role=alert]", "The answer is empty")
    page.check_every_look("console-writing")
    field.send_keys(Keys.BACKSPACE * 3, "The field trip is on 9 May.")
    save.click()
    page.find("#others article", "You answered it")
    assert texts(page, "#gaps h3") == [unfinished]
    assert page.field("Your answer").get_property("value") == "They are marked by"
    (cited,) = room.ask(question, strictness=1).json()["citations"]
    assert (cited["source"], cited["quote"]) == (
        "Teacher's answers/When is the field trip.md",
        "The field trip is on 9 May.",
    )

    page.look("phone")
    page.click("Your answers", "nav a")
    page.find("h2", question)
    page.check_every_look("console-answers")
    page.click(f"Edit {question}")
    page.fill("Your answer", "The field trip is on 16 May.")
    page.click("Save the answer")
    page.find("p.answer", "16 May")
    assert "16 May" in room.ask(question, strictness=1).json()["answer"]
    page.click(f"Remove {question}")
    page.click("Remove", "dialog button")
    page.find(".empty", "haven’t written")
    assert room.ask(question, strictness=1).json()["status"] == "declined"


def put(room, source, text):
    (path := room.root / "sea" / source).parent.mkdir(exist_ok=True)
    path.write_text(text)
    room.http.post("/v1/reindex", headers={"Authorization": f"Bearer {room.admin}"}).raise_for_status()
    return path


def test_a_corrected_file_replaces_the_one_that_came_in_a_folder(page, room, tmp_path):
    name = f"{page.driver.name} dates"
    old = put(room, f"week: 4/{name}.md", "The regatta is on 2 June.")
    room.enter(page, "/console/files")
    page.look("phone")
    page.run(_DROP, f"{name}.md", "The regatta is on 9 June.")
    page.find("dialog", "students get answers from both")
    page.check("console-namesake")
    page.click(f"Replace week: 4/{name}.md", "dialog button")
    page.find("[role=status]", f"Replaced week: 4/{name}.md.")
    assert (old.read_text(), len(page.all("#files li", name))) == ("The regatta is on 9 June.", 1)

    def replace_by(file_name, content):
        (new := tmp_path / file_name).write_bytes(content)
        page.run("replacer.onclick = (event) => event.preventDefault()")  # a driver can't use the dialog
        page.click(f"Replace week: 4/{name}.md")
        page.run("replacer.hidden = false; return replacer").send_keys(str(new))

    replace_by("broken.pdf", bytes(range(256)))
    page.find("#uploads li", "Refused")
    assert old.exists()
    replace_by("final v2.txt", b"The regatta is on 16 June.")
    page.find("[role=status]", f"with week: 4/{name}.txt")
    assert [path.read_text() for path in old.parent.glob(f"{name}.*")] == ["The regatta is on 16 June."]


def test_a_title_is_taken_as_a_name_and_litter_is_left_out_quietly(page, room):
    mark = page.driver.name
    room.enter(page, "/console/files")
    for name in (f"Lecture 1: {mark}.md", "Thumbs.db", f"What is {mark}?.md"):
        page.run(_DROP, name, "A bollard holds a mooring line.")
    for name in (f"Lecture 1 - {mark}.md", f"What is {mark}.md"):
        page.find("#files li", f"{name} Read")
    page.until(lambda: len(page.all("#uploads li")) == 1)
    assert ("Left out" in page.find("#uploads li", "Thumbs.db").text, page.all("#uploads .bad")) == (True, [])
    page.run(_DROP, f"Lecture 1: {mark}.md", "A cleat holds a rope.")
    page.find("dialog", f"Lecture 1 - {mark}.md is in the course already")


def test_a_gap_that_was_set_aside_returns_on_a_later_down_rating(page, room):
    first, second = (room.ask(SPRING, strictness=0) for _ in range(2))
    room.rate(first, False)
    room.enter(page, "/report")
    page.click(f"Set aside {SPRING}")
    page.find("#others article", "Set aside")
    for reply, gaps in ((first, []), (second, [SPRING])):  # the first is only sent again
        room.rate(reply, False)
        page.open(f"{room.url}/report")
        assert texts(page, "#gaps h3") == gaps


def test_a_long_question_is_answered_in_the_students_words_and_is_a_gap_once_its_note_is_another(page, room):
    story = f"I sail a {page.driver.name} dinghy. " + "I missed the last class since my ferry was late. " * 14
    question = f"{story}Who lends the lifejackets?"
    room.ask(question, strictness=1)
    room.asked_before(0, "What is chart datum?", typed="whats chart dattum")
    room.enter(page, "/report")
    page.click("Write the answer to whats chart dattum")
    assert page.field("Students see it").get_property("value") == "whats chart dattum"
    page.click("Write the answer to whats chart dattum")
    page.click(f"Write the answer to {question}")
    page.fill("Your answer", "The boathouse lends them.")
    page.click("Save the answer")
    page.find("#others article", "You answered it")
    assert room.ask(question, strictness=1).json()["answer"].endswith("…”:\nThe boathouse lends them [1].")

    page.click("Your answers", "nav a")
    page.click(f"Edit {question}")
    page.fill("Students see it", other := f"Who lends the {page.driver.name} oars?")
    page.click("Save the answer")
    page.find("h2", other)
    page.click("Report", "nav a")
    page.find("#gaps h3", "lifejackets")


def test_the_course_is_renamed_for_the_teacher_and_the_students(page, room):
    def title_for_students():
        return room.http.post("/v1/course", json={}, headers=room.student).json()["title"]

    room.enter(page, "/report")
    choose_in_menu(page, "Rename the course")
    for typed, title in (("Tides & <b>ports</b>", "Tides & <b>ports</b>"), (" ", "sea")):
        page.fill("Name Students see it", typed + Keys.ENTER)
        page.find("summary", f"Course: {title}")
        assert title_for_students() == title


def test_signing_out_warns_of_another_course_that_has_no_admin_key(page, room):
    bees = str(room.root / "bees.index")
    room.execute(update(KeyRow).where(KeyRow.index_name == bees).values(revoked=True))
    page.open(f"{room.url}/console#link={create_link(room.records, [bees])}")
    page.find("summary", "Course: bees")
    choose_in_menu(page, "Sign in to another course")
    sign_in(page, room.admin)
    page.find("summary", "Course: sea")
    choose_in_menu(page, "Sign out")
    page.find("dialog", "no admin key for bees")
    page.click("Cancel")
    choose_in_menu(page, "Change to bees")
    page.click("Keys", "nav a")
    page.fill("Whose key it is", "Mine" + Keys.ENTER)
    page.find("#admin-keys li", "Mine You")
    choose_in_menu(page, "Sign out")
    page.find("h1", "Sign in")


def test_no_message_sends_a_teacher_to_the_api(page, room):
    gone = put(room, "gone.md", "A fender guards the hull.")
    room.enter(page, "/console/files")
    gone.unlink()
    page.click("Remove gone.md")
    page.click("Remove", "dialog button")
    told = [page.find("[role=alert]", "no such file").text]
    page.click("Keys", "nav a")
    page.run("site.value = 'a'.repeat(3000)")
    page.click("Make a site key")
    told.append(page.find("[role=alert]", "The site can't be used").text)
    page.open(f"{room.url}/report?day=Monday")
    told.append(page.find(".card", "The day can't be used").text)
    assert [text for text in told if re.search(r"/v1|/docs|GET|body\.|query\.", text)] == []
