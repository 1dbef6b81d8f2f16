"""A YouTube video's captions, through the interface that its own app uses. It is not a documented one."""

import html
import re
from urllib.parse import SplitResult, parse_qs

import msgspec
from lxml import etree
from msgspec import Struct, field

from aime_appliance.errors import AimeError
from aime_appliance.fetcher.internet import Internet
from aime_appliance.protocol.fetcher import Fetched, parsed
from aime_appliance.records import Passage

PLAYER = "https://www.youtube.com/youtubei/v1/player"
CLIENT = {"clientName": "ANDROID", "clientVersion": "20.10.38"}
PASSAGE_CHARACTERS = 250


class _Track(Struct, rename="camel"):
    base_url: str
    language_code: str = ""
    kind: str = ""  # "asr" if it was recognised, and so is in the spoken language


class _Tracks(Struct, rename="camel"):
    caption_tracks: list[_Track] = []


class _Details(Struct):
    title: str = ""


class _Player(Struct, rename="camel"):
    captions: dict[str, _Tracks] = {}
    video_details: _Details = field(default_factory=_Details)


def video_of(url: SplitResult) -> str | None:
    if not re.fullmatch(r"(?:\w+\.)?youtube(?:-nocookie)?\.com|youtu\.be", str(url.hostname)):
        return None
    name = parse_qs(url.query).get("v", [url.path.rstrip("/").rpartition("/")[2]])[0]
    return name if re.fullmatch(r"[\w-]{11}", name) else None


def captions(internet: Internet, video: str) -> Fetched:
    answer = internet.call(parsed(PLAYER), {}, {"context": {"client": CLIENT}, "videoId": video}, public=True)
    try:
        player = msgspec.json.decode(answer, type=_Player)
        if not (tracks := [track for found in player.captions.values() for track in found.caption_tracks]):
            raise AimeError("YouTube gives no captions for this video")
        spoken = next((track for track in tracks if track.kind == "asr"), tracks[0]).language_code[:2]
        best = min(tracks, key=lambda track: (track.language_code[:2] != spoken, track.kind == "asr"))
        timed = internet.get(parsed(best.base_url.replace("&fmt=srv3", ""))).content
        return Fetched(player.video_details.title[:200], _passages(timed))
    except (msgspec.DecodeError, etree.XMLSyntaxError, ValueError):
        raise AimeError("YouTube's answer cannot be read") from None


def _passages(timed: bytes) -> list[Passage]:
    """A caption is a line on the screen, so several make a sentence."""
    passages: list[Passage] = []
    for cue in etree.fromstring(timed, etree.XMLParser(resolve_entities=False)).iter("text"):
        text = " ".join(re.sub(r"</?\w[^>]*>", "", html.unescape(cue.text or "")).split())
        start = float(cue.get("start", 0))
        end = round(start + float(cue.get("dur", 0)), 2)
        if passages and len(passages[-1].text) < PASSAGE_CHARACTERS and passages[-1].text[-1] not in ".!?":
            last = passages.pop()
            passages.append(Passage(text=f"{last.text} {text}".strip(), start=last.start, end=end))
        elif text:
            passages.append(Passage(text=text, start=start, end=end))
    return passages
