"""Stands in for the large decoder, whose weights the tests don't download. All else is real."""

from studybot import Assistant
from studybot.answering.engine import Engine, Reading
from studybot.answering.prompted_writer import PromptedWriter
from studybot.decoder.heads import Opinion
from studybot.loaded_models import LoadedModels
from studybot.settings import load_settings

SURE = 30  # log odds


def _first_lines(question, passages):
    """In place of the picker. It prefers the first line of the first passage."""
    return [[-4 * (at + line) for line in range(len(one.sentences))] for at, one in enumerate(passages)]


class ScriptedWriter(PromptedWriter, Engine):
    """It gives the reply whose cue is in the request or what was read, and says No to anything `refused`.

    If anything is `needed`, it finds an answer only in a reading that holds it.
    """

    def __init__(self, tokenizer=None):
        super().__init__(self, {}, _first_lines)
        self.tokenizer, self.replies, self.refused, self.states = tokenizer, {}, [], None
        self.needed, self.odds = "", SURE
        self.requests, self.readings, self.judged = [], [], []

    def read(self, briefing, excerpts=()):
        text = " ".join(excerpt.text for excerpt in excerpts)
        self.readings += [text] * bool(text)
        return _Reading(self, text)

    def assistant(self):
        models = LoadedModels(load_settings())
        models._parts["writer"] = self
        return Assistant(shared_models=models)


class _Reading(Reading):
    def __init__(self, writer, text):
        self._writer, self._text = writer, text

    def opinion(self, request):
        writer = self._writer
        writer.judged.append(request)
        return Opinion(
            -SURE if any(word in request for word in writer.refused) else writer.odds, writer.states
        )

    def readiness(self, request):
        is_ready = self._writer.needed in self._text and not any(
            word in request for word in self._writer.refused
        )
        return Opinion(SURE if is_ready else -SURE, self._writer.states)

    def drafts(self, request, most_tokens, is_free=False):
        self._writer.requests.append(request)
        replies = self._writer.replies
        cued = (replies[cue] for text in (request, self._text) for cue in replies if cue in text)
        yield next(cued, ""), False
