"""Keeps what the decoder has read lately, so that a prompt which starts alike is read only from there on."""

import threading
from collections import OrderedDict

from studybot.decoder.decoder import Decoder
from studybot.decoder.prefix import Prefix

_MOST_TOKENS = 1200  # about two readings of the large decoder, which take 200 MB


class KeptPrefixes:
    """A prompt is always read in the same sections, so what happens to be kept changes no result."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        # By all their tokens, the least lately used first, each with how many of those are its own.
        self._kept: OrderedDict[tuple[int, ...], tuple[Prefix, int]] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, sections: list[list[int]], any_order: bool = False) -> Prefix | None:
        """With `any_order`, the sections that were read before are taken first, in the order of that time."""
        unread, chain = list(sections), list[tuple[Prefix, int]]()
        last: Prefix | None = None
        while unread:
            before = last.tokens if last else []
            with self._lock:
                found = [
                    (self._kept.get((*before, *one)), one) for one in (unread if any_order else unread[:1])
                ]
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
