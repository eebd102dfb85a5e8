"""The line of keys at the foot of a page."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.widgets import Footer


class KeyFooter(Footer):
    _listed: Sequence[object] = ()

    def compose(self) -> ComposeResult:
        """With its keys at once: Textual adds them after the first paint, and lays the page out again."""
        self._listed = self._keys_to_list()
        self.bindings_changed(self.screen)
        return super().compose()

    async def recompose(self) -> None:
        """Only for other keys. Textual asks at each change of focus, and five times as a page opens."""
        if self.is_attached and self._keys_to_list() != self._listed:
            await super().recompose()

    def _keys_to_list(self) -> Sequence[object]:
        return [each for each in self.screen.active_bindings.values() if each.binding.show]
