"""Keeps what the decoder has read lately, so that a prompt which starts alike is read only from there on."""

import threading
from collections import OrderedDict

from studybot.decoder.decoder import Decoder
from studybot.decoder.prefix import Prefix

_MOST_TOKENS = 800  # one deep reading of the large decoder, or three first ones, which take 130 MB


class KeptPrefixes:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        # By all their tokens, the least lately used first, each with how many of those are its own.
        self._kept: OrderedDict[tuple[int, ...], tuple[Prefix, int]] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, sections: list[list[int]], after: Prefix | None = None) -> Prefix | None:
        """The sections that were read before are taken first, in the order of that time."""
        unread, chain = list(sections), list[tuple[Prefix, int]]()
        last = after
        while unread:
            before = last.tokens if last else []
            with self._lock:
                found = [(self._kept.get((*before, *one)), one) for one in unread]
            kept, section = next((pair for pair in found if pair[0]), found[0])
            last = kept[0] if kept else Prefix(self._decoder, section, last)
            unread.remove(section)
            chain.append((last, len(section)))
            self._keep(chain)
        return last

    def _keep(self, chain: list[tuple[Prefix, int]]) -> None:
        with self._lock:
            # A beginning counts as newer than what goes on from it, which would hold its memory anyway.
            for prefix, own in reversed(chain):
                self._kept[tuple(prefix.tokens)] = prefix, own
                self._kept.move_to_end(tuple(prefix.tokens))
            while sum(own for _, own in self._kept.values()) > _MOST_TOKENS:
                self._kept.popitem(last=False)
