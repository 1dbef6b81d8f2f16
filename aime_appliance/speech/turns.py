"""Who speaks when in the audio ahead, and where it can be cut."""

from itertools import pairwise, permutations

from aime_appliance.protocol.speech import WINDOW_SECONDS, FindTurns
from aime_appliance.records import SAMPLE_RATE
from aime_appliance.speech.sound import (
    Ask,
    Samples,
    Span,
    evened,
    inside,
    joined,
    quietest,
    total,
    without,
)

STRIDE = WINDOW_SECONDS / 2
LONGEST = 15.0  # seconds of one piece
PAUSE = 0.8  # a silence that ends a piece even if the same voice goes on
LONG_PAUSE = 2.0
MARGIN = 0.4  # kept around speech, for soft beginnings and endings
BLIP = 0.1  # shorter turns are flicker


class Stretch:
    """The audio from the last cut on, heard window by window until there is a place for the next."""

    def __init__(self, ask: Ask, long_pieces: bool) -> None:
        self._ask = ask
        self._pause = LONG_PAUSE if long_pieces else PAUSE
        self._cuts_at_turns = not long_pieces
        self._windows = 0
        self.heard = 0.0
        self.was_forced = False  # to cut while someone speaks
        self.voices: list[list[Span]] = []

    @property
    def needs(self) -> int:
        """The samples that the next window reaches."""
        return round((self._windows * STRIDE + WINDOW_SECONDS) * SAMPLE_RATE)

    @property
    def speech(self) -> list[Span]:
        return joined(span for voice in self.voices for span in voice)

    def alone(self, voice: int) -> list[Span]:
        others = [span for index, spans in enumerate(self.voices) if index != voice for span in spans]
        return without(self.voices[voice], others)

    def listen(self, audio: Samples) -> None:
        start = self._windows * STRIDE
        window = Span(start, min(start + WINDOW_SECONDS, len(audio) / SAMPLE_RATE))
        found: list[list[Span]] = [[], [], []]
        for turn in self._ask(FindTurns(evened(audio, window))).turns:
            if turn.end - turn.start >= BLIP:
                found[turn.voice].append(Span(start + turn.start, start + turn.end))
        # Each window is trusted up to the middle of what it shares with the next.
        seam = (start + self.heard) / 2
        matches = self._matches(found)
        self.voices = [inside(voice, Span(0, seam)) for voice in self.voices]
        for spans, match in zip(found, matches, strict=True):
            if new := inside(spans, Span(seam, window.end)):
                if match is None:
                    self.voices.append(new)
                else:
                    self.voices[match] = joined(self.voices[match] + new)
        self._windows += 1
        self.heard = window.end

    def pieces(self, audio: Samples, *, last: bool) -> tuple[list[Span], float]:
        """The pieces that are complete, and the second up to which all is dealt with."""
        speech = self.speech
        if not speech:
            return [], self.heard if last else self.heard - 1
        gaps = [Span(before.end, after.start) for before, after in pairwise(speech)]
        cuts = [gap for gap in gaps if gap.seconds >= self._pause or self._is_turn(gap)]
        if last or self.heard - speech[-1].end >= self._pause:
            cuts.append(Span(speech[-1].end, self.heard))
        elif not cuts and self.heard >= LONGEST:
            cuts.append(self._forced_cut(audio, gaps))
            self.was_forced = True
        pieces, start = [], max(speech[0].start - MARGIN, 0)
        for gap in cuts:
            pieces.append(Span(start, min(gap.start + MARGIN, gap.middle)))
            start = max(gap.end - MARGIN, gap.middle)
        return pieces, self.heard if last else start if cuts else 0

    def _is_turn(self, gap: Span) -> bool:
        return self._cuts_at_turns and not any(
            any(span.end == gap.start for span in voice) and any(span.start == gap.end for span in voice)
            for voice in self.voices
        )

    def _forced_cut(self, audio: Samples, gaps: list[Span]) -> Span:
        late = Span(self.heard / 2, self.heard - 1)
        if late_gaps := inside(gaps, late):
            return max(late_gaps, key=lambda gap: gap.seconds)
        moment = quietest(audio, late)
        return Span(moment, moment)

    def _matches(self, found: list[list[Span]]) -> list[int | None]:
        """For each voice of a new window, the known voice that speaks at the same times."""

        def shared(spans: list[Span], known: int | None) -> float:
            return 0 if known is None else sum(total(inside(self.voices[known], span)) for span in spans)

        candidates = [*range(len(self.voices)), *[None] * len(found)]
        best = max(permutations(candidates, len(found)), key=lambda order: sum(map(shared, found, order)))
        return [known if shared(spans, known) else None for spans, known in zip(found, best, strict=True)]
