import json
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icalendar import Calendar
from typer.testing import CliRunner

from studybot import Assistant, Location, QuizQuestion, StudybotError
from studybot.cli import app
from studybot.revision.planning import Goal, make_plan
from studybot.revision.saved_work import SavedWork
from studybot.revision.standing import Result, progress_by_topic
from studybot.revision.topics import CourseMap, MappedFile, Topic
from studybot.revision.typed_times import typed_date, typed_minutes
from studybot.settings import load_settings
from studybot.tutoring.plan_requests import plan_request
from tests.revision.test_topics import BOOK, NOW, cited

TODAY = NOW.date()  # a Monday


def course_of(**files):
    """Each file's topics, by their minutes."""

    def topic(source, page, minutes):
        at, name = Location(page=page), f"{source}{page}"
        place = {"start": at, "end": at, "extent": f"page {page}", "opening": cited(source, page=page)}
        return Topic(id=name, title=name, source=source, minutes=minutes, **place)

    return CourseMap(
        files=[
            MappedFile(source=name, title=name, topics=[topic(name, *one) for one in enumerate(sizes, 1)])
            for name, sizes in files.items()
        ]
    )


def planned(course, days=10, results=None, due=(), **goal):
    tried = [
        Result(question=name, is_right=is_right, citation=cited(name[0], page=int(name[1:])), answered_at=NOW)
        for name, is_right in (results or {}).items()
    ]
    progress = progress_by_topic(course, tried, [], NOW)
    return make_plan(course, progress, due, Goal(exam=TODAY + timedelta(days), **goal), NOW)


def titles(day):
    return [step.topic for step in day.steps]


def test_misses_come_first_then_the_unseen_and_everything_again_before_the_exam():
    course = course_of(a=[9, 9, 9], b=[9, 9])
    assert titles(planned(course).days[0]) == ["a1", "a2", "a3"]
    plan = planned(course, results={"a1": True, "b2": False})
    assert [*map(titles, plan.days[:2])] == [["b2", "a2", "a3"], ["b1"]]
    assert plan.days[0].steps[0].cited.location.page == 2
    assert (plan.days[0].quiz.topic, plan.days[0].quiz.sources) == ("b2; a2; a3", ["b", "a"])
    last_days = [title for day in plan.days if day.date >= TODAY + timedelta(7) for title in titles(day)]
    assert set(last_days) == {"a1", "a2", "a3", "b1", "b2"}
    assert (plan.days[-1].date, titles(plan.days[-1])[0]) == (TODAY + timedelta(9), "b2")


def test_with_too_little_time_no_file_is_dropped_and_it_says_what_would_do():
    course = course_of(a=[9] * 6, b=[9] * 2)
    plan = planned(course, days=1)
    assert (titles(plan.days[0]), len(plan.left_out)) == (["a1", "b1", "a2"], 5)
    assert not planned(course, days=1, minutes=plan.minutes_needed).left_out
    assert planned(course, days=1, minutes=plan.minutes_needed - 5).left_out


def test_a_tick_keeps_its_place_today_and_makes_way_tomorrow_unless_a_miss_follows():
    course, yesterday = course_of(a=[9] * 5), NOW - timedelta(1)
    today = planned(course, ticked={"a1": NOW}).days[0]
    assert [(step.topic, step.is_done) for step in today.steps] == [
        ("a1", True),
        ("a2", False),
        ("a3", False),
    ]
    assert titles(planned(course, ticked={"a1": yesterday}).days[0]) == ["a2", "a3", "a4"]
    step = planned(course, ticked={"a1": NOW - timedelta(hours=1)}, results={"a1": False}).days[0].steps[0]
    assert (step.topic, step.reason, step.is_done) == ("a1", "missed", False)


def test_cards_fall_on_their_day_and_a_backlog_is_spread():
    plan = planned(course_of(a=[5]), due=[NOW - timedelta(3)] * 30 + [NOW + timedelta(5)])
    assert {(day.date - TODAY).days: day.cards for day in plan.days if day.cards} == {0: 21, 1: 9, 5: 1}


@given(st.lists(st.integers(2, 40), min_size=1, max_size=15), st.integers(0, 40), st.integers(5, 200))
def test_no_day_runs_over_and_no_topic_is_lost(sizes, days, minutes):
    plan = planned(course_of(a=sizes), days, {"a1": False}, [NOW] * 40, minutes=minutes)
    assert all(day.minutes <= minutes and len({*titles(day)}) == len(day.steps) for day in plan.days)
    assert all(day.date < plan.exam or day.date == TODAY for day in plan.days)
    assert len({title for day in plan.days for title in titles(day)}) + len(plan.left_out) == len(sizes)


@pytest.mark.parametrize(
    ("day", "typed"),
    [
        (
            "2027-03-14",
            "2027-03-14|14 March|14th of mar 2027|Sun, March 14th|14/3|3/14/27|14.3.2027|the 14th",
        ),
        ("2027-03-05", "Friday|on fri|next Friday|in 4 days|four days from now|3/5"),
        ("2027-03-12", "friday next week|next week on Friday|a week on Friday"),
        ("2027-03-15", "in two weeks|a fortnight|in a couple of weeks|in 2-3 weeks"),
        ("2027-03-08", "Monday|next week"),
        ("2027-03-02", "tomorrow|Tues"),
        ("2028-02-29", "29 Feb"),
    ],
)
def test_dates_as_people_type_them(day, typed):
    assert {one: str(typed_date(one, TODAY)) for one in typed.split("|")} == dict.fromkeys(
        typed.split("|"), day
    )


@pytest.mark.parametrize(
    ("minutes", "typed"),
    [
        (45, "45|45m|45 mins a day|forty-five minutes|45-60 min/day|0.75h"),
        (90, "1h30|1.5 hours|1,5 h|an hour and a half|one and a half hours|1 hour and 30 minutes"),
        (60, "an hour|about 1hr each evening|7 hours a week"),
        (30, "half an hour|a half hour"),
    ],
)
def test_minutes_as_people_type_them(minutes, typed):
    assert {one: typed_minutes(one) for one in typed.split("|")} == dict.fromkeys(typed.split("|"), minutes)


@pytest.mark.parametrize(
    "typed", ["", "soon", "31 February", "99/99", "in 999999 months", "-5", "3 days ago", "²"]
)
def test_what_is_no_date_or_time_is_refused(typed):
    for read in (typed_minutes, lambda text: typed_date(text, TODAY)):
        with pytest.raises(StudybotError):
            read(typed)


@pytest.mark.parametrize(
    ("message", "request_made"),
    [
        ("What should I revise?", (None, None, "")),
        ("what should i study today", (None, None, "")),
        ("What should I revise for my exam on 14 March? I have 45 minutes a day", (14, 45, "")),
        ("my exam is in two weeks and i've got an hour a night, what should I revise today?", (15, 60, "")),
        ("what should I revise before Friday with 20 mins a day", (5, 20, "")),
        ("I have 20 minutes today, what should I revise?", (None, 20, "")),
        ("make me a revision plan for the 14th, 2 hours a day", (14, 120, "")),
        ("My physics exam is tomorrow", (2, None, "")),
        ("What should I revise in lecture 3?", (None, None, "lecture 3")),
        ("what should I revise on locks?", (None, None, "locks")),
        ("what should I revise on the sun?", (None, None, "sun")),
        ("my test was on Friday", None),
        ("my test score is 45/60", None),
        ("what are my weakest topics?", (None, None, "")),
        ("what should I revise in 30 minutes?", (None, 30, "")),
        ("my exam is in 2 hours, what should I revise?", (1, None, "")),
        ("Is the exam on Friday?", None),
        ("When is my exam?", None),
        ("My exam on Friday covers locks", None),
        ("What does the course cover?", None),
        ("What is the study plan in the syllabus?", None),
        ("Why does a tide take 12 hours?", None),
        ("45 minutes a day", None),
    ],
)
def test_a_plan_is_asked_for(message, request_made):
    found = plan_request(message, TODAY)
    assert (found and (found.exam and found.exam.day, found.minutes, found.subject)) == request_made


def test_a_bare_date_or_time_counts_only_after_a_plan():
    assert plan_request("actually 14 March, 45 minutes a day", TODAY, True) == (date(2027, 3, 14), 45, "")
    assert plan_request("what if I have an hour a day?", TODAY, True) == (None, 60, "")
    assert plan_request("what is due on Friday?", TODAY, True) is None


def run(*arguments):
    return CliRunner().invoke(app, ["plan", *arguments], catch_exceptions=False).stdout


def test_the_plan_is_stored_moves_with_results_follows_its_folder_and_is_exported(course, database, tmp_path):
    Assistant().index(folder := course({"book.md": BOOK.replace("Locks", "Locks, `<b>`; END:VEVENT")}))
    assert "The exam is in 10 days" in run("--exam", "in 10 days", "--minutes", "1h")
    work, question = SavedWork(load_settings()), "What is a reference?"
    where = cited("book.md", "A reference is a mark", line=17)
    work.progress.note(QuizQuestion(question=question, answer="A mark [1].", citations=[where]), False)
    assert f"You missed “{question}” (answered at line 17)" in run()
    Assistant().index(folder.rename(tmp_path / "moved"), moved_from=folder)
    plan = json.loads(run("--done", "2", "--json"))
    assert (plan["minutes"], plan["days"][0]["cards"]) == (60, 1)
    steps = [(step["topic"][:10], step["is_done"]) for step in plan["days"][0]["steps"]]
    assert steps == [("References", False), ("Silt and G", True), ("Locks, <b>", False)]

    def exported():
        run("--ics", "plan.ics")
        return Calendar.from_ical(Path("plan.ics").read_bytes()).walk("VEVENT")

    first, *_, exam = events = exported()
    assert [str(event["dtstart"].dt) for event in events] == [
        *(d["date"] for d in plan["days"]),
        plan["exam"],
    ]
    assert ("Locks, ‹b›; END:VEVENT" in first["description"], exam["summary"]) == (True, "Exam: moved")
    assert [event["uid"] for event in exported()] == [event["uid"] for event in events]

    for arguments, problem in (
        (["--exam", "2020-01-01"], "has passed"),
        (["--forget", "--minutes", "0"], "0 minutes"),
        (["--source", "nothing*"], "No file matches"),
        (["--done", "1-9"], "no step 1-9"),
        (["--ics", str(tmp_path / "moved" / "book.md")], "is no plan"),
    ):
        with pytest.raises(StudybotError, match=problem):
            run(*arguments)
    assert json.loads(run("--json")) == plan
    assert "No exam date is set. 30 minutes" in run("--forget")


def test_todays_quiz_is_on_todays_topics_and_chat_knows_of_its_miss(course, tiny_base):
    notes = {"a.md": "# Gauges\n\nThe north gauge logged 1,250 readings in winter."}
    notes["b.md"] = "# Ferries\n\nThe ferry carries 40 cars across the bay."
    Assistant().index(course(notes))
    model = ["--model", str(tiny_base)]
    taken = CliRunner().invoke(app, ["plan", "--source", "b.md", "--quiz", *model], input="\n").stdout
    assert ("The ferry carries" in taken, "gauge" in taken, "0 of 1 right" in taken) == (True, False, True)
    run("--source", "*")
    typed = "what should I revise?\nmy exam is on 31 February\ntomorrow, 20 minutes\n"
    said = CliRunner().invoke(app, ["chat", *model], input=typed)
    assert said.stdout.index("Read “Ferries” (b.md, lines 1–3). You missed") < said.stdout.index("“Gauges”")
    assert ("no such day" in said.stderr, "The exam is tomorrow" in run()) == (True, True)


def test_a_plan_begun_after_a_move_is_merged_with_the_one_before(course, tmp_path):
    Assistant().index(folder := course({"book.md": BOOK}))
    run("--exam", "in 10 days")
    run("--done", "1")
    Assistant().index(moved := folder.rename(tmp_path / "moved"), replace=True)
    run("--exam", "in 4 days")
    run("--done", "3")
    Assistant().index(moved, moved_from=folder)
    plan = SavedWork(load_settings()).plan.plan()
    assert ((plan.exam - plan.today).days, [step.is_done for step in plan.todays.steps]) == (
        4,
        [True, False, True],
    )


def test_a_past_exam_counts_as_none():
    plan = planned(course_of(a=[5]), days=-1)
    assert (plan.exam, titles(plan.days[0])) == (None, ["a1"])
