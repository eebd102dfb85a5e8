"""The themes. Text names its colours by role (`good`, `quiet`), and the theme says which they are."""

from rich.theme import Theme as RichTheme
from textual.theme import Theme

# All are among the 256 colours, so that a terminal without true colour shows the same.
_COLOURS = {
    # role:       dark       light      high contrast
    "ink":       ("#dadada", "#262626", "#ffffff"),
    "quiet":     ("#a8a8a8", "#626262", "#d0d0d0"),
    "accent":    ("#87afd7", "#005faf", "#00ffff"),
    "good":      ("#87d787", "#005f00", "#00ff00"),
    "warn":      ("#ffd787", "#875f00", "#ffff00"),
    "bad":       ("#ff8787", "#af0000", "#ff8787"),
    "hold":      ("#d7afd7", "#870087", "#ffafff"),
    "paper":     ("#1c1c1c", "#ffffff", "#000000"),
    "bar":       ("#303030", "#eeeeee", "#121212"),
    "rule":      ("#585858", "#b2b2b2", "#ffffff"),
    "selected":  ("#444444", "#d7d7ff", "#0000af"),
    "lit":       ("#3a3a3a", "#ffffd7", "#303030"),
}  # fmt: skip
_NAMES = ("dark", "light", "high-contrast")
_TEXT_ROLES = ("quiet", "accent", "good", "warn", "bad", "hold")


def textual_themes() -> list[Theme]:
    return [_textual_theme(name, _colours(name)) for name in _NAMES]


def text_styles(name: str) -> RichTheme:
    colours = _colours(name)
    styles = {f"{bold}{role}": f"{bold}{colours[role]}" for role in _TEXT_ROLES for bold in ("", "bold ")}
    styles["cursor"] = f"on {colours['selected']}"
    styles["deciding"] = f"bold {colours['warn']} on {colours['lit']}"
    styles["hinted"] = f"on {colours['bar']}"
    return RichTheme(styles)


def _colours(name: str) -> dict[str, str]:
    return {role: each[_NAMES.index(name)] for role, each in _COLOURS.items()}


def _textual_theme(name: str, colours: dict[str, str]) -> Theme:
    variables = {
        "border-blurred": "rule", "text-muted": "quiet", "footer-background": "bar",
        "footer-key-foreground": "accent", "footer-description-foreground": "quiet",
        "block-cursor-background": "selected", "block-cursor-foreground": "ink",
        "block-cursor-blurred-background": "selected", "input-selection-background": "selected",
        "screen-selection-background": "accent", "screen-selection-foreground": "paper",
        "scrollbar": "rule", "scrollbar-background": "paper", "scrollbar-background-hover": "paper",
    }  # fmt: skip
    return Theme(
        name,
        primary=colours["accent"],
        warning=colours["warn"],
        error=colours["bad"],
        success=colours["good"],
        foreground=colours["ink"],
        background=colours["paper"],
        surface=colours["bar"],
        panel=colours["lit"],
        dark=name != "light",
        variables={variable: colours[role] for variable, role in variables.items()},
    )
