"""Gives a key to one of Textual's widgets at once, through its public bindings and methods.

Posted as a message, a key would still be on its way when the next key of a burst needed its result.
"""

from typing import TYPE_CHECKING

from textual.widget import Widget
from textual.widgets import Input

if TYPE_CHECKING:
    from textual.widgets import TextArea


def insert(box: "Input | TextArea", text: str) -> None:
    if isinstance(box, Input):
        box.replace(text, *box.selection)
    else:
        box.replace(text, *box.selection, maintain_selection_offset=False)


async def run_binding(widget: Widget, key: str) -> None:
    """The binding may be the widget's own, or that of something around it."""
    screen = widget.screen
    if screen.focused is not widget:
        screen.set_focus(widget, scroll_visible=False)
    if (active := screen.active_bindings.get(key)) and active.node is not widget.app:
        await widget.app.run_action(active.binding.action, active.node)
