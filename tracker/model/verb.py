"""Verbs: the definition of each kind of command.

Parsing, completion, help and forms are all built from a verb, so a new one needs no screen code.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Any

from attrs import Factory, field, frozen

from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.dice.rolls import INITIATIVE, Call
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal

TypedValue = str | tuple[str, ...]  # what was typed for a parameter: a text, or several names


class Kind(Enum):
    """The type of a parameter. The comments say how a rule reads each one from the command."""

    WHO = auto()  # a combatant: `command.who`
    WHOS = auto()  # several: `command.ids`
    NUMBER = auto()  # a whole number: `command.number`
    AMOUNT = auto()  # a number, or dice that the engine rolls first: `command.number`
    DICE = auto()  # dice that the rule gets unrolled: `command.amounts`
    COUNT = auto()  # a number, which is 1 if only the name is typed: `command.number`
    WORD = auto()  # one word, or a quoted text: `command.text`
    TEXT = auto()  # like WORD, but takes the rest of the line if it is positional
    WORDS = auto()  # the rest of the line, word by word: `command.lists`
    SWITCH = auto()  # needs `=yes` or `=no`: `command.number` is 1 or 0
    FLAG = auto()  # on if its name is typed: `command.has`
    ROLL = auto()  # a typed roll, used for the `Call` whose key is this parameter's name
    ROLLS = auto()  # typed rolls with slashes between them, one for each attack


class ExtraPairs(Enum):
    """How a verb reads `name=value` when the name is not one of its parameters."""

    NONE = ""  # it is refused
    ROLLS = "[NAME=ROLL]…"  # as a combatant's initiative roll
    KEYS = "[key=value]…"  # as a key of a combatant's sheet


class Mode(Enum):
    """A part of the app in which commands are given."""

    FIGHT = auto()
    BUILDER = auto()
    CAMPAIGN = auto()  # between a campaign's fights


@frozen
class FormState:
    """The state of a form, given to a parameter's `shown`, `choices` and `offer` functions."""

    fight: Fight[Any, Any]
    values: Mapping[str, TypedValue]  # what the earlier fields hold, by parameter name
    selected: Combatant | None = None  # the row that is selected on the board

    @property
    def picked(self) -> Combatant | None:
        """The row that the GM chose. Whoever has the turn is selected anyway, so does not count."""
        return None if self.selected is self.fight.acting else self.selected

    def who(self, name: str) -> Any:
        """Return the first combatant that an earlier field names, or None."""
        return next(iter(self.combatants(name)), None)

    def combatants(self, name: str) -> list[Any]:
        """Return all the combatants that an earlier field names."""
        typed = self.values.get(name) or ()
        names = [typed] if isinstance(typed, str) else typed
        try:
            return [who for each in names for who in self.fight.find_all(each)]
        except Refusal:
            return []


@frozen
class Param:
    """One parameter of a verb, and its field in the form.

    Args:
        name: The word before `=` on a command line.
        kind: The type of its value.
        help: A short hint that the form shows beside the field.
        positional: It can be given by its position on the line, without `name=`.
        required: The command is refused without it.
        low: The lowest number allowed.
        high: The highest number allowed.
        label: Its label in a form. By default, its name.
        hotkeys: Keyboard keys that add one to it, or toggle it, while a number field has the focus.
        called_by: For an amount, the name of the ROLL parameter that can give its dice's total.
        tagged: Typing a row's tag can fill it in, although its kind is not WHO or WHOS.
        is_file: It takes a file's path, which a form asks for with the file picker.
        is_notes: It takes a page of notes, which may be long and may have tabs.
        asked: Although it is not required, Enter stops at its field while that is empty.
        rare: A form hides it until the GM asks for more fields.
        unlisted: It can be typed, but forms, help and completion leave it out.
        fits: Filters the combatants that `side:foes` or `Guard*` stands for.
        shown: Returns whether the form shows it, given the other fields.
        choices: Returns the values that a form lets the GM choose from.
        offer: Returns the value that a form starts with.
    """

    name: str
    kind: Kind
    help: str = ""
    positional: bool = False
    required: bool = False
    low: int = 0
    high: int = limits.NUMBER
    label: str = ""
    hotkeys: str = ""
    called_by: str = ""
    tagged: bool = False
    rare: bool = False
    unlisted: bool = False
    fits: Callable[[Any], object] = lambda who: who.is_in_combat
    shown: Callable[[FormState], object] | None = None
    choices: Callable[[FormState], Sequence[str]] | None = None
    offer: Callable[[FormState], TypedValue] | None = None
    asked: bool = False
    is_file: bool = False
    is_notes: bool = False

    @property
    def usage(self) -> str:
        if self.positional:
            word = self.name.upper() + ("…" if self.takes_several else "")
            return word if self.required else f"[{word}]"
        return f"[{self.name}]" if self.value_when_bare else f"[{self.name}=]"

    @property
    def value_when_bare(self) -> str:
        """The value that it gets when its name is typed without `=`, or "" if it needs one."""
        return {Kind.FLAG: "yes", Kind.COUNT: "1"}.get(self.kind, "")

    @property
    def takes_several(self) -> bool:
        return self.kind in (Kind.WHOS, Kind.WORDS)

    @property
    def is_roll(self) -> bool:
        return self.kind in (Kind.ROLL, Kind.ROLLS)

    @property
    def names_combatants(self) -> bool:
        return self.kind in (Kind.WHO, Kind.WHOS)


Rule = Callable[[Draft[Any, Any], Command], None]


@frozen
class Verb:
    """The definition of one kind of command: its parameters, its rule, and where it is offered.

    Args:
        name: Its first word on a command line.
        title: Its name in the palette and on its form.
        help: A one-line description.
        run: The rule, which changes the draft or raises a `Refusal`.
        params: Its parameters, in the order of the form.
        pairs: How it reads a `name=value` that is not one of its parameters.
        fighting: It is only allowed in a fight that has not ended.
        aims: It is an attack. Its first two parameters are the attacker and the targets, and its
            form shows the odds.
        declare: A rule that runs before `run`, and also before the form works out the odds.
        sections: The headings of a long form, each with the names of its parameters.
        key: Its default keyboard key in a fight. Without one, it is only in the palette.
        builder_key: Its default key in the encounter builder.
        campaign_key: Its default key on a campaign's screen.
        chronicled: Its log lines go into a campaign's chronicle, as those for loot do.
        memorable: Its first log line goes into the players' recap of the fight.
        in_builder: The builder offers it although it has no `builder_key`.
        between_fights: A campaign allows it between fights, unless it is `fighting`.
        footer: The modes whose footer shows it, each with its position there, from 1.
        short_title: Its label in the footer, where the title is too long.
        skips_form: Its key runs it at once. A form opens only if a player has to roll.
        before_start: The verb that its key runs instead while the fight has not started.
        routine: It is seldom worth correcting, so the list of steps to amend passes over it.
        asks_first: The GM is asked before it lets reinforcements arrive or a group break.
        takes_sheets: It brings in or edits sheets, which may fit another house rule better.
        makes_character: It creates a new character by the game's rules.
        adds: It adds someone, and is offered in the Add form with these words.
        series: It makes any number of attacks. By default, it does if it aims and takes ROLLS.
    """

    name: str
    title: str
    help: str
    run: Rule
    params: tuple[Param, ...] = ()
    pairs: ExtraPairs = ExtraPairs.NONE
    fighting: bool = False
    aims: bool = False
    declare: Rule | None = None
    sections: Mapping[str, str] = field(factory=dict)
    key: str = ""
    builder_key: str = ""
    campaign_key: str = ""
    chronicled: bool = False
    memorable: bool = False
    in_builder: bool = False
    between_fights: bool = True
    footer: Mapping[Mode, int] = field(factory=dict)
    short_title: str = ""
    skips_form: bool = False
    before_start: str = ""
    routine: bool = False
    asks_first: bool = True
    takes_sheets: bool = False
    makes_character: bool = False
    adds: str = ""
    series: bool = Factory(
        lambda verb: verb.aims and any(it.kind is Kind.ROLLS for it in verb.params), takes_self=True
    )

    def is_offered_in(self, mode: Mode) -> bool:
        if mode is Mode.BUILDER:
            return self.in_builder or bool(self.builder_key)
        return mode is Mode.FIGHT or (self.between_fights and not self.fighting)

    def hotkey_in(self, mode: Mode) -> str:
        """Return its default key in that mode, or "" if it is only in the palette."""
        if mode is Mode.FIGHT:
            return self.key
        return self.builder_key if mode is Mode.BUILDER else self.campaign_key

    @property
    def usage(self) -> str:
        words = [self.name, *(it.usage for it in self.params if not it.unlisted), self.pairs.value]
        return " ".join(filter(None, words))

    def param(self, name: str) -> Param | None:
        return next((param for param in self.params if param.name == name), None)

    def accepts_roll(self, call: Call) -> bool:
        """Return whether the GM can type this roll as part of the command."""
        if call.key == INITIATIVE:
            return self.pairs is ExtraPairs.ROLLS
        param = self.param(call.key)
        return param is not None and param.is_roll
