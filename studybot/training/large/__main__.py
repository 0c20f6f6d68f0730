"""Trains the large decoder's reply adapter and heads:

python -m studybot.training.large SETS --out runs/large
"""

import argparse
import sys
from pathlib import Path

from studybot.answering.decoder_choice import HEADS_FILE, choose_decoder
from studybot.errors import InputError, StudybotError
from studybot.runtime.extras import require_extra

_COURSES, _COURSES_WITH_CLAIMS = 20, 14


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "sets", type=Path, help="the folder with wice_claims.jsonl and semeval2013_replies.jsonl"
    )
    parser.add_argument("--out", type=Path, required=True, help="a run goes on from what it finds here")
    parser.add_argument("--model", default="large", help="large, or another Granite by hub name or folder")
    parser.add_argument("--courses", type=int, default=_COURSES, help="how many practice courses to read")
    parser.add_argument("--marking-from", type=Path, help="an adapter whose marking heads are kept")
    parser.add_argument("--device", default="auto")
    given = parser.parse_args()
    if given.courses < 2:
        parser.error("--courses must be 2 or more, since a head is scaled on a course that it hasn't seen")
    require_extra("training")
    from studybot.answering.marking import MARKING_HEADS
    from studybot.answering.own_engine import OwnEngine
    from studybot.decoder.heads import read_heads
    from studybot.decoder.sampling import Sampling
    from studybot.runtime.torch_device import choose_device_for_training, keep_freed_memory
    from studybot.training.courses.course import written_courses
    from studybot.training.large.claims import labelled_drafts, wice_claims, written_claims
    from studybot.training.large.pupils import training_replies
    from studybot.training.large.recipe import train

    courses = written_courses(held_out=False)[: given.courses]
    claims = [claim for course in courses[:_COURSES_WITH_CLAIMS] for claim in written_claims(course)]
    claims += wice_claims(given.sets) + labelled_drafts()
    earlier = read_heads(given.marking_from / HEADS_FILE) if given.marking_from else {}
    if given.marking_from and "right_reply" not in earlier:
        raise InputError(f"{given.marking_from} has no marking heads.", "Leave out --marking-from.")
    pupils = [] if given.marking_from else training_replies(given.sets)
    keep_freed_memory()
    engine = OwnEngine(
        choose_decoder(given.model, "none"), choose_device_for_training(given.device), Sampling()
    )
    kept = {matter: head for matter, head in earlier.items() if matter in MARKING_HEADS}
    for matter, result in train(engine, courses, claims, pupils, given.out, print, kept).items():
        areas = f"{result.untrained_area:.3f} untrained, {result.trained_area:.3f} trained"
        print(f"{matter}: {len(result.unseen)} examples, AUC {areas}")


if __name__ == "__main__":
    try:
        main()
    except StudybotError as error:
        sys.exit(str(error))
