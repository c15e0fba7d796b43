"""One description of a verb serves parsing, completion, help and its form."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Any

from attrs import field, frozen

from tracker.model import limits
from tracker.model.combatant import Combatant
from tracker.model.command import Command
from tracker.model.dice.rolls import INITIATIVE, Call
from tracker.model.draft import Draft
from tracker.model.fight import Fight
from tracker.model.refusal import Refusal

Said = str | tuple[str, ...]  # what was typed for a parameter: a text, or several names


class Kind(Enum):
    """What a parameter takes, and so how a rule reads it from the command."""

    WHO = auto()  # a combatant: `command.who`
    WHOS = auto()  # several: `command.those`
    NUMBER = auto()  # `command.number`
    AMOUNT = auto()  # a number, or dice that are rolled before the rule sees it
    DICE = auto()  # an amount that the rule keeps unrolled: `command.amounts`
    COUNT = auto()  # a number, and 1 when the word stands alone
    WORD = auto()  # `command.text`
    TEXT = auto()  # the same, and takes the rest of the line when it is positional
    WORDS = auto()  # the rest of the line, word by word: `command.lists`
    SWITCH = auto()  # yes or no, and never a bare word: `command.number` is 1 or 0
    FLAG = auto()  # `command.has`
    ROLL = auto()  # gives the `Call` of the same key
    ROLLS = auto()  # A/B/…, one for each attack


class Pairs(Enum):
    """What a verb makes of `something=value` when that is none of its options."""

    NONE = ""
    ROLLS = "[NAME=ROLL]…"
    KEYS = "[key=value]…"


class Mode(Enum):
    """A part of the app in which commands are given."""

    FIGHT = auto()
    BUILDER = auto()
    CAMPAIGN = auto()  # between a campaign's fights


@frozen
class Asking:
    """What a form knows when it offers a value or lists the choices."""

    fight: Fight[Any, Any]
    values: Mapping[str, Said]
    selected: Combatant | None = None

    def who(self, name: str) -> Any:
        """Whom an earlier field names, or the first of them; None if nobody."""
        return next(iter(self.those(name)), None)

    def those(self, name: str) -> list[Any]:
        said = self.values.get(name) or ()
        try:
            return [
                who
                for it in ([said] if isinstance(said, str) else said)
                for who in self.fight.find_all(it)
            ]
        except Refusal:
            return []


@frozen
class Param:
    """One parameter of a verb, and its field in the form.

    Args:
        name: The word before `=` on a command line.
        kind: What it takes.
        help: A few words beside its field.
        positional: It can be given by its place, with no name.
        required: The command is refused without it.
        low: The least number.
        high: The greatest number.
        label: What a form calls it, where the name would not do.
        hotkeys: Each adds one, or switches it, from a form's number fields.
        called_by: For an amount, the option that gives its total as called.
        tagged: It is more than a name, but a row's tag can fill it too.
        is_file: It takes a file's path, which a form asks for with the file picker.
        rare: A form keeps it below the fold.
        unlisted: A script may give it, and nothing offers it.
        fits: Whom a side or a series gives, where several can be named.
        shown: Whether a form has a use for it, as the other fields stand.
        choices: What a form lets the GM choose from.
        offer: What a form starts with.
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
    is_file: bool = False
    unlisted: bool = False
    fits: Callable[[Any], object] = lambda who: who.in_the_fray
    shown: Callable[[Asking], object] | None = None
    choices: Callable[[Asking], Sequence[str]] | None = None
    offer: Callable[[Asking], Said] | None = None

    @property
    def usage(self) -> str:
        if self.positional:
            word = self.name.upper() + ("…" if self.takes_several else "")
            return word if self.required else f"[{word}]"
        return f"[{self.name}]" if self.value_when_bare else f"[{self.name}=]"

    @property
    def value_when_bare(self) -> str:
        """What its name means on a line with no `=`, or "" if it needs a value."""
        return {Kind.FLAG: "yes", Kind.COUNT: "1"}.get(self.kind, "")

    @property
    def takes_several(self) -> bool:
        return self.kind in (Kind.WHOS, Kind.WORDS)

    @property
    def is_roll(self) -> bool:
        return self.kind in (Kind.ROLL, Kind.ROLLS)

    @property
    def is_people(self) -> bool:
        return self.kind in (Kind.WHO, Kind.WHOS)


Rule = Callable[[Draft[Any, Any], Command], None]


@frozen
class Verb:
    """A command. Its line, its completion, its help, its form and its key all come from this.

    Args:
        name: Its first word on a command line.
        title: Its name in the palette and on its form.
        help: A line about it.
        run: The rule, which changes the draft or raises a `Refusal`.
        params: Its parameters, in the order of the form.
        pairs: What it makes of any other `something=value`.
        fighting: It belongs to a fight that has not ended.
        aims: Its first two parameters are an attacker and targets, so it has odds.
        declare: What is done before aiming.
        guided: In its form, Enter goes from field to field.
        sections: The headings of a long form, each with the names of its parameters.
        key: Its default key in a fight. With none, it is in the palette.
        builder_key: Its default key in the encounter builder.
        campaign_key: Its default key on a campaign's screen.
        chronicled: What it logs belongs in a campaign's chronicle, as loot and experience do.
        memorable: Its first line belongs in the players' recap of a fight, as a fireball does.
        in_builder: The builder offers it although it has no `builder_key`.
        between_fights: A campaign allows it between fights, unless it is `fighting`.
        footer: The modes whose footer shows it, each with its position there, from 1.
        short_title: Its label in the footer, where the title is too long.
        campaign_hint: Its position, from 1, and its label among the keys in a campaign's banner.
        skips_form: Its key runs it at once. A form opens only if a player has to roll.
        before_start: The verb that its key runs instead while the fight has not started.
        routine: It is seldom worth correcting, so the list of steps to amend passes over it.
        asks_first: The GM is asked before it lets reinforcements arrive or a group break.
        takes_sheets: It brings in or edits sheets, which may fit another house rule better.
        makes_character: It creates a new character by the game's rules.
    """

    name: str
    title: str
    help: str
    run: Rule
    params: tuple[Param, ...] = ()
    pairs: Pairs = Pairs.NONE
    fighting: bool = False
    aims: bool = False
    declare: Rule | None = None
    guided: bool = False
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
    campaign_hint: tuple[int, str] | None = None
    skips_form: bool = False
    before_start: str = ""
    routine: bool = False
    asks_first: bool = True
    takes_sheets: bool = False
    makes_character: bool = False

    def is_offered_in(self, mode: Mode) -> bool:
        if mode is Mode.BUILDER:
            return self.in_builder or bool(self.builder_key)
        return mode is Mode.FIGHT or (self.between_fights and not self.fighting)

    def hotkey_in(self, mode: Mode) -> str:
        """Return its default key in that mode, or "" if it is only in the palette."""
        if mode is Mode.FIGHT:
            return self.key
        return self.builder_key if mode is Mode.BUILDER else self.campaign_key

    def footer_label_in(self, mode: Mode) -> str:
        """Return its label in that mode's footer, or "" if the footer does not show it."""
        return (self.short_title or self.title) if mode in self.footer else ""

    @property
    def is_single_attack(self) -> bool:
        """Whether it makes exactly one attack, with one attack roll, on one target."""
        one_target = self.aims and self.params[1].kind is Kind.WHO
        return one_target and all(param.kind is not Kind.ROLLS for param in self.params)

    @property
    def usage(self) -> str:
        words = [self.name, *(it.usage for it in self.params if not it.unlisted), self.pairs.value]
        return " ".join(filter(None, words))

    def param(self, name: str) -> Param | None:
        return next((param for param in self.params if param.name == name), None)

    def takes(self, call: Call) -> bool:
        """Whether it has a way to be given this roll."""
        if call.key == INITIATIVE:
            return self.pairs is Pairs.ROLLS
        param = self.param(call.key)
        return param is not None and param.is_roll
