"""The line of keys at the foot of a page."""

from collections.abc import Sequence

from textual.widgets import Footer


class KeyFooter(Footer):
    _listed: Sequence[object] = ()

    async def recompose(self) -> None:
        """Only for other keys. Textual asks at each change of focus, and five times as a page opens."""
        if not self.is_attached:
            return
        listed = [each for each in self.screen.active_bindings.values() if each.binding.show]
        if listed != self._listed:
            self._listed = listed
            await super().recompose()
