"""Finish a support bundle: add the harmless settings and the items' states, and blank what is private.

Usage: censor.py HOME BUNDLE. It needs only Python itself, as the installation may be what is broken.
"""

import json
import re
import sys
from pathlib import Path

# A setting that is not listed counts as private.
HARMLESS = re.compile(
    r"recogniser|(output_)?language|llm|llm_context|threads|cooling|mic|button_\w+|led|port|models"
    r"|lan|https_port|outside_sources|\w+_(mb|days|minutes|hours)"
)
SETTING = re.compile(r"""^\s*["']?([\w-]+)["']?\s*=\s*("[^"]*"|'[^']*'|\S*)""", re.MULTILINE)
CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")

HOST = re.compile(r"(?:\w+://)?(?:[^/@]*@)?(\[[^]]+]|[^/:@]+)")


def settings(home: Path) -> list[tuple[str, str]]:
    """Read line by line, so that a file with a mistake in it still gives up its secrets."""
    path = home / "config.toml"
    text = path.read_bytes().replace(b"\0", b"").decode(errors="ignore") if path.exists() else ""
    found = SETTING.findall(text.lstrip("\ufeff"))
    return [(name.lower().replace("-", "_"), value.strip("\"'")) for name, value in found]


def field(path: Path, name: str) -> str:
    try:
        return str(json.loads(path.read_bytes()).get(name) or "")
    except (OSError, ValueError, AttributeError):
        return ""


def hosts(saved: list[tuple[str, str]]) -> set[str]:
    """Errors name a server without the rest of its address."""
    places = (
        value for name, value in saved if name.endswith("_url") or (name == "backup_to" and ":" in value)
    )
    return {found[1].strip("[]") for found in map(HOST.match, places) if found}


def main(home: Path, bundle: Path) -> None:
    saved = settings(home)
    items = sorted(home.glob("library/items/*"))
    known = [*saved, ("backup_to", field(home / "library/backup.json", "destination"))]
    private = {value for name, value in known if not HARMLESS.fullmatch(name)}
    for item in items:  # an error may name an imported file
        private |= {field(item / "origin.json", "name"), field(item / "status.json", "title")}
    private = {text for text in private if len(text) > 3}
    for path in bundle.iterdir():
        text = path.read_text(errors="replace")
        for secret in sorted(private, key=len, reverse=True):
            text = text.replace(secret, "[private]")
        for host in hosts(known):
            text = re.sub(rf"(?:[\w.-]+@)?(?<!\w){re.escape(host)}(?!\w)", "[private]", text, flags=re.I)
        path.write_text(CREDENTIALS.sub("[private]@", text))
    shown = (f"{name} = {value if HARMLESS.fullmatch(name) else '[private]'}\n" for name, value in saved)
    (bundle / "settings.txt").write_text("".join(shown))
    states = (f"{item.name} {field(item / 'status.json', 'state') or 'no status'}\n" for item in items)
    (bundle / "items.txt").write_text("".join(states))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
