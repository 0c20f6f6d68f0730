"""Small exports, laid out as Canvas and Moodle write them. What must stay out says SECRET."""

import html
import io
import tarfile

from tests.readers.samples import pdf

CANVAS = 'xmlns="http://canvas.instructure.com/xsd/cccv1p0"'
OWN_KIND = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
HANDOUT = pdf([("Brest has a range of six metres.", 700, 10)])


def tarred(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, content in members.items():
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


def page(title, text, state="active"):
    head = f'<title>{title}</title><meta name="workflow_state" content="{state}"/>'
    return f"<html><head>{head}</head><body>{text}</body></html>"


def topic(title, text):
    inside = f'<title>{title}</title><text texttype="text/html">{html.escape(text)}</text>'
    return f'<topic xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imsdt_v1p1">{inside}</topic>'


def canvas_export():
    def settings(root, inside):
        return f"<{root} {CANVAS}>{inside}</{root}>"

    unpublished = "<workflow_state>unpublished</workflow_state>"
    due = "<title>Essay</title><due_at>2031-05-04T23:00:00</due_at>"
    resources = {
        "tides": ("webcontent", {"wiki_content/tides.html": page("Tides", "<h2>Cause</h2>The moon pulls.")}),
        "draft": ("webcontent", {"wiki_content/draft.html": page("Draft", "SECRET", "unpublished")}),
        "later": ("webcontent", {"wiki_content/later.html": page("Later", "SECRET")}),
        "handout": ("webcontent", {"web_resources/Week 1/ports.pdf": HANDOUT}),
        "locked": ("webcontent", {"web_resources/key.txt": "SECRET"}),
        "staff": ("webcontent", {"web_resources/Staff/plan.txt": "SECRET"}),
        "banner": ("webcontent", {"web_resources/banner.svg": "<svg/>"}),
        "talk": ("imsdt_xmlv1p1", {"talk.xml": topic("Talk", "<p>Post by <b>Friday</b>.")}),
        "talk_meta": (OWN_KIND, {"talk_meta.xml": settings("topicMeta", "<locked>true</locked>")}),
        "news": ("imsdt_xmlv1p1", {"news.xml": topic("News", "SECRET")}),
        "news_meta": (
            OWN_KIND,
            {"n.xml": settings("topicMeta", "<delayed_post_at>2999-01-01</delayed_post_at>")},
        ),
        "essay": (
            OWN_KIND,
            {
                "a/essay.html": page("Essay", "Write a page."),
                "a/assignment_settings.xml": settings("assignment", due),
            },
        ),
        "exam": (
            OWN_KIND,
            {
                "b/exam.html": page("Exam", "SECRET"),
                "b/assignment_settings.xml": settings("assignment", unpublished),
            },
        ),
        "quiz": ("imsqti_xmlv1p2/imscc_xmlv1p1/assessment", {"q/assessment_qti.xml": "<a>SECRET</a>"}),
        "quiz_meta": (
            OWN_KIND,
            {"q/assessment_meta.xml": "<a>SECRET</a>", "non_cc_assessments/q.xml.qti": "SECRET"},
        ),
    }
    listed = "".join(
        f'<resource identifier="{key}" type="{kind}">'
        + "".join(f'<file href="{name}"/>' for name in files)
        + f'<dependency identifierref="{key}_meta"/>' * (f"{key}_meta" in resources)
        + "</resource>"
        for key, (kind, files) in resources.items()
    )
    outline = '<organizations><item identifierref="handout"><title>Ports</title></item></organizations>'
    closed = '<file identifier="locked"><locked>true</locked></file>'
    closed += '<folder path="Staff"><hidden>true</hidden></folder>'
    module = f"<module>{unpublished}<items><item><identifierref>later</identifierref></item></items></module>"
    return {name: content for _, files in resources.values() for name, content in files.items()} | {
        "imsmanifest.xml": f"<manifest>{outline}<resources>{listed}</resources></manifest>",
        "course_settings/files_meta.xml": settings("fileMeta", closed),
        "course_settings/module_meta.xml": settings("modules", module),
        "course_settings/rubrics.xml": "<rubrics>SECRET</rubrics>",
    }


def moodle_backup():
    def chapter(title, text, hidden):
        return f"<chapter><title>{title}</title><content>{text}</content><hidden>{hidden}</hidden></chapter>"

    def upload(digest, context, component, area, name):
        owner = (
            f"<contextid>{context}</contextid><component>{component}</component><filearea>{area}</filearea>"
        )
        stored = f"<contenthash>{digest}</contenthash><itemid>0</itemid><filename>{name}</filename>"
        return f"<file>{owner}{stored}</file>"

    lesson = "<page><qtype>20</qtype><title>Neaps</title><contents>They are weak.</contents></page>"
    lesson += "<page><qtype>2</qtype><title>Check</title><contents>SECRET</contents></page>"
    for_a_group = '<availability>{"op": "|", "c": [{"type": "group", "id": 1}]}</availability>'
    opened = '<availability>{"op": "|", "c": [{"type": "date", "d": ">=", "t": 1}]}</availability>'
    activities = [  # each with its section and its settings
        ("page", "Tides", "<content>&lt;p&gt;The moon pulls.</content>", 1, opened),
        ("page", "Draft", "<content>SECRET</content>", 1, "<visible>0</visible>"),
        ("page", "Resit", "<content>SECRET</content>", 1, for_a_group),
        ("resource", "Ports", "<intro>$@NULL@$</intro>", 1, ""),
        (
            "book",
            "Guide",
            f"<chapters>{chapter('Ebb', 'It falls.', 0)}{chapter('B', 'SECRET', 1)}</chapters>",
            1,
            "",
        ),
        ("lesson", "Kinds", f"<pages>{lesson}</pages>", 1, ""),
        (
            "forum",
            "Talk",
            "<intro>Be kind.</intro><discussions><message>SECRET</message></discussions>",
            1,
            "",
        ),
        ("assign", "Essay", "<intro>Write a page.</intro>", 1, ""),
        ("quiz", "Quiz", "<intro>SECRET</intro>", 1, ""),
        ("page", "Later", "<content>SECRET</content>", 2, ""),
    ]
    members, listed = {}, ""
    for number, (kind, title, inside, section, settings) in enumerate(activities):
        folder = f"activities/{kind}_{number}"
        own = f"<{kind}><name>{title}</name>{inside}</{kind}>"
        members[f"{folder}/{kind}.xml"] = (
            f'<activity modulename="{kind}" contextid="{number}">{own}</activity>'
        )
        members[f"{folder}/module.xml"] = f"<module>{settings}</module>"
        listed += f"<activity><sectionid>{section}</sectionid><modulename>{kind}</modulename>"
        listed += f"<title>{title}</title><directory>{folder}</directory></activity>"
    sections = ""
    for number, (summary, visible) in enumerate([("Welcome.", 1), ("SECRET", 0)], 1):
        inside = f"<name>Week {number}</name><summary>{summary}</summary><summaryformat>1</summaryformat>"
        members[f"sections/s{number}/section.xml"] = (
            f"<section>{inside}<visible>{visible}</visible></section>"
        )
        sections += (
            f"<section><sectionid>{number}</sectionid><directory>sections/s{number}</directory></section>"
        )
    contents = f"<contents><activities>{listed}</activities><sections>{sections}</sections></contents>"
    uploads = upload("aa1", 3, "mod_resource", "content", "ports.pdf") + upload(
        "bb1", 1, "mod_page", "content", "a.txt"
    )
    uploads += upload("bb1", 7, "assignsubmission_file", "submission_files", "essay.txt")
    return members | {
        "moodle_backup.xml": f"<moodle_backup><information>{contents}</information></moodle_backup>",
        "files.xml": f"<files>{uploads}</files>",
        "files/aa/aa1": HANDOUT,
        "files/bb/bb1": "SECRET",
        "users.xml": "<users><user><username>SECRET</username></user></users>",
        "questions.xml": "<question_categories>SECRET</question_categories>",
    }
