"""Stands in for the large decoder, whose weights the tests don't download. All else is real."""

from studybot import Assistant
from studybot.answering.decoder_choice import DecoderChoice
from studybot.answering.writer import Reading
from studybot.decoder.heads import Opinion
from studybot.loaded_models import LoadedModels
from studybot.settings import load_settings


class ScriptedWriter:
    """It gives the reply whose cue is in the request or what was read, and says No to anything `refused`."""

    choice, is_large, reads_whole_passages = DecoderChoice("scripted", None, None), True, True

    def __init__(self, tokenizer):
        self.tokenizer, self.heads = tokenizer, {}
        self.replies, self.refused, self.states = {}, [], None
        self.requests, self.readings = [], []

    def read(self, excerpts, any_order=False):
        self.readings.append(" ".join(excerpt.text for excerpt in excerpts))
        return _Reading(self, self.readings[-1])

    def taught(self, examples):
        return _Reading(self, "")

    def assistant(self):
        models = LoadedModels(load_settings())
        models._parts["own writer"] = self
        return Assistant(shared_models=models)


class _Reading(Reading):
    def __init__(self, writer, text):
        self._writer, self._text = writer, text

    def opinion(self, request):
        return Opinion(
            -3 if any(word in request for word in self._writer.refused) else 3, self._writer.states
        )

    def objection(self, request):
        raise AssertionError("only a tuned decoder knows the decline word")

    def drafts(self, request, most_tokens, is_free=False):
        self._writer.requests.append(request)
        replies = self._writer.replies
        cued = (replies[cue] for text in (request, self._text) for cue in replies if cue in text)
        yield next(cued, ""), False
