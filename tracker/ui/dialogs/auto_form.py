"""Quick-resolve's form. When the tracker plays only some sides, the players roll their own dice."""

from tracker.core.fight.command import Command
from tracker.ui.dialogs.command_form import CommandForm
from tracker.ui.dialogs.form import Field
from tracker.ui.dialogs.rolls import Collector


class AutoForm(CommandForm):
    def build(self) -> list[Field]:
        fields = [each for each in super().build() if each.name not in self._calls]
        self._calls = {}
        return fields

    def give(self, command: Command) -> None:
        if command.has("sides"):
            Collector(self.page, self.table.session, command, set(), self.table.do).run()
        else:
            self.table.do(command)
