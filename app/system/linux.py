"""The login entry on Linux: a desktop entry in the XDG autostart folder."""

import re
from pathlib import Path

from platformdirs.unix import Unix

_ICON = Path(__file__).parents[2] / "resources" / "icons" / "tickwell.svg"


def entry_path() -> Path:
    return Unix().user_config_path / "autostart" / "tickwell.desktop"


def _escaped(text: str) -> str:
    return text.translate(str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}))


def _exec_line(command: list[str]) -> str:
    def quoted(word: str) -> str:
        if re.fullmatch(r"[\w/.-]+", word):
            return word
        return '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'

    # GLib looks for the program before it turns %% back into %.
    starter = ["/bin/sh", "-c", 'exec "$@"', "sh"] if "%" in command[0] else []
    return _escaped(" ".join(map(quoted, [*starter, *command])))


def starts_at_login(command: list[str]) -> bool:
    text = entry_path().read_text(encoding="utf-8", errors="surrogateescape")
    keys = dict(re.findall(r"^([\w-]+) *= *(.*?) *$", text, re.MULTILINE))
    switched_off = keys.get("Hidden") == "true" or keys.get("X-GNOME-Autostart-enabled") == "false"
    return keys.get("Exec") == _exec_line(command) and not switched_off


def add_login_entry(command: list[str]) -> None:
    lines = (
        "[Desktop Entry]",
        "Type=Application",
        "Name=Tickwell",
        "Comment=Run your scripts on schedule",
        f"Icon={_escaped(str(_ICON))}",
        f"Exec={_exec_line(command)}",
        "Terminal=false",
    )
    entry_path().parent.mkdir(parents=True, exist_ok=True)
    entry_path().write_text("\n".join(lines) + "\n", encoding="utf-8", errors="surrogateescape")


def remove_login_entry() -> None:
    entry_path().unlink(missing_ok=True)
