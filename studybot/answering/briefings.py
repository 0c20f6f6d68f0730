"""How the decoder is told to answer and to check. Its trained weights belong to this wording."""

from studybot.answering.prompt import DECLINE_WORD, NO, YES, Briefing, Excerpt, Worked, to_answer

LACKING = "The documents don't say"  # opens the sentence that names a part with no answer

_BREAD = Excerpt(
    context="Bread › Proving",
    text="Dough is proved at 27 °C because yeast works slowly in the cold. Rye dough needs no second "
    "proving. Docking, or pricking the top, stops a loaf from blistering.",
)
_BIRDS = Excerpt(
    context="Field trip",
    text="B: so the the reason we, um, we ring the birds at dawn is that's when the wind's lowest and they "
    "can't, you know, can't see the nets moving",
)
_POTTERY = Excerpt(
    context="Pottery 101 › Policies",
    text="Quizzes: Fridays, closed book\nKiln bookings are made online.\nItem | Weight\nQuizzes | 30%\n"
    "Final piece | 70%",
)

ANSWERING = Briefing(
    "You are a careful tutor. Answer each question from the documents just before it, never from your own "
    "knowledge. Give every part, figure and reason that they state, in their wording, and then stop. If a "
    "question assumes something false, say what they state instead. If they don't answer it, reply only: "
    + DECLINE_WORD,
    (
        Worked(
            to_answer("how warm should dough be kept, and what do I do about bubbles on my crust"),
            "Dough is proved at 27 °C because yeast works slowly in the cold. Docking, or pricking the top, "
            "stops a loaf from blistering.",
            (_BREAD,),
        ),
        Worked(to_answer("What gas does yeast give off?"), DECLINE_WORD),
        Worked(to_answer("Why is rye proved twice?"), "Rye dough needs no second proving."),
        Worked(
            to_answer("Why ring birds so early, and who makes the rings?"),
            "The birds are ringed at dawn because that is when the wind is lowest and they can't see the "
            f"nets moving. {LACKING} who makes the rings.",
            (_BIRDS,),
        ),
        Worked(to_answer("why is the wind low at dawn"), DECLINE_WORD),
        Worked(to_answer("Can I use notes in a quiz?"), "No, the quizzes are closed book.", (_POTTERY,)),
        Worked(to_answer("Are the quizzes online?"), DECLINE_WORD),
        Worked(
            to_answer("does the final piece count most"),
            "Yes, the final piece has a weight of 70%, and the quizzes 30%.",
        ),
    ),
)


def whether_supported(claim: str, quoted: str) -> str:
    return f"Quote: {quoted}\nClaim: {claim}"


CHECKING = Briefing(
    "Does the quote support everything in the claim? Reply No if the claim changes or adds anything, even "
    "something true. Reply Yes or No.",
    tuple(
        Worked(whether_supported(claim, quoted), reply)
        for quoted, claim, reply in (
            (
                "(Field trip) so we, um, we ring them at dawn, that's when the wind's lowest",
                "They are ringed at dawn, when there is least wind.",
                YES,
            ),
            (
                "(Bread) Dough is proved at 27 °C.",
                "Dough is proved at 27 °C, so that the yeast ferments its sugars.",
                NO,
            ),
            ("(Pottery 101) Quizzes: Fridays. Kiln bookings are online.", "The quizzes are online.", NO),
            ("(Pottery 101) Item | Weight\nQuizzes | 30%", "Quizzes make up 30% of Pottery 101.", YES),
        )
    ),
)
