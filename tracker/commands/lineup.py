"""The commands that add, remove and reveal combatants."""

from attrs import evolve

from tracker.commands import params
from tracker.commands.health import named_combatants
from tracker.model import limits
from tracker.model.armies import MIN_COPIES, by_series
from tracker.model.combatant import FOES, Combatant, Status
from tracker.model.command import JOIN, Command
from tracker.model.dice.rolls import INITIATIVE
from tracker.model.draft import WARNINGS_KEY, Draft, name_several
from tracker.model.keys import Table
from tracker.model.refusal import Faults, Refusal, match_name
from tracker.model.teams import FIGHTS_WITH
from tracker.model.text import join_words, series_name
from tracker.model.verb import ExtraPairs, FormState, Kind, Mode, Param, Verb
from tracker.rules import cast_members, from_keys, references, to_keys, turns
from tracker.rules.system import AnySystem

INITIATIVE_ROLL = Param("initiative_roll", Kind.ROLL, "once the fight has started")


def _add_to_order(draft: Draft, command: Command, combatants: list[Combatant]) -> None:
    if (called := command.rolls.get((INITIATIVE_ROLL.name, 0))) is not None:
        draft.dice.called.update({(INITIATIVE, who.id): called for who in combatants})
    turns.add_to_order(draft, combatants)


def add(draft: Draft, command: Command) -> None:
    from tracker.commands import adding  # the reader of notes is slow to import

    described, faults, made = adding.describe(draft, command), Faults(), []
    for each in described:
        with faults.at(each.place if described[1:] else ""):
            values = adding.values_of(draft, command, each)
            _give_new_side_its_team(draft, values.get("side", FOES), each.fights_with)
            made += _create(draft, command, values)
            if each.unknown:
                words = f"not understood, and kept in the notes: {'; '.join(each.unknown)}"
                draft.note(f"{each.table['name']}: {words}", tone="warning")
    faults.refuse()
    references.require_known(draft, made)


def _give_new_side_its_team(draft: Draft, side: str, fights_with: str) -> None:
    if fights_with and all(who.side != side for who in draft.fight):
        draft.fight = evolve(draft.fight, sides={side: fights_with, **draft.fight.sides})


def create(draft: Draft, command: Command, table: Table, working: str = "") -> None:
    """Add the combatants that a table describes. A name that is in use gets the next number."""
    _create(draft, command, from_keys.read(draft, table), working)


def _create(draft: Draft, command: Command, values: Table, working: str = "") -> list[Combatant]:
    names, series = draft.names(), series_name(values["name"]).casefold()
    # If all the other copies have an alias, give this one the same, or its name would expose them.
    copies = [who for who in draft.fight if series_name(who.name).casefold() == series]
    if copies and all(who.alias for who in copies) and not values.get("player"):
        values.setdefault("alias", series_name(copies[-1].alias))
    if names.in_use(values["name"]) and not ("count" in values and "hp" in values):
        values["name"] = names.numbered(series_name(values["name"]))
    made = from_keys.create(draft, values, names)
    _announce_newcomers(draft, command, made, working)
    return made


def _announce_newcomers(
    draft: Draft, command: Command, made: list[Combatant], working: str = ""
) -> None:
    """Log that the combatants joined, and give them places in the order."""
    for who, *others in by_series(made):
        how = " joined the fight" if draft.fight.round else " joined"
        if who.waiting:
            waiting = "waiting to be called in"
            how = f": {waiting}" if others else who.described_as(waiting)
        how += f", {who.count:,} strong." if who.count else "."
        draft.say(*name_several([who, *others]), how, working=working)
    for who in made[:1]:
        for warning in draft.system.warnings(draft.rules, who):
            draft.note(f"{who.name}: {warning}", tone="warning")
    _add_to_order(draft, command, made)


def duplicate(draft: Draft, command: Command) -> None:
    who = draft[command.who("name")]
    values = from_keys.read(draft, to_keys.for_copy(draft.fight, who))
    for copies in to_keys.rolled_series(draft.fight):
        if who in copies:
            draft.note(f"The number of {series_name(who.name)} is no longer {who.count_dice}.")
            for each in copies:
                draft.put(evolve(each, count_dice="", copies=0))
    names = draft.names()
    names.require_room_for(command.number("copies", 1))
    made = []
    for _ in range(command.number("copies", 1)):
        values["name"] = names.numbered(series_name(who.name))
        made += from_keys.create(draft, values, names)
    if shared := who.encounter_conditions:  # they stand behind the same wall, say
        made = [draft.put(evolve(each, conditions=shared)) for each in made]
    _announce_newcomers(draft, command, made)


def remove(draft: Draft, command: Command) -> None:
    gone = list(dict.fromkeys(command.those("name")))
    # Remove whoever has the turn last, so that the turn does not pass to another who is leaving.
    for who in (draft[each] for each in sorted(gone, key=lambda each: each == draft.fight.turn)):
        draft.say(who, " left the fight.")
        draft.drop(who)
        turns.remove_from_order(draft, who)


def reveal(draft: Draft, command: Command) -> None:
    """Reveal one secret of each combatant: their presence, or their name, or their conditions."""
    for who in named_combatants(draft, command):
        if _out_of_sight(who):
            _bring_into_view(draft, command, who)
        elif who.alias:
            known_as = draft.fight.sight.names.get(who.id, who.alias)
            draft.say(f"{known_as} turned out to be ", draft.put(evolve(who, alias="")), ".")
        elif secrets := [each.text for each in who.conditions if each.secret]:
            shown = tuple(evolve(each, secret=False) for each in who.conditions)
            who = draft.put(evolve(who, conditions=shown))
            draft.say(who, who.described_as(join_words(secrets)), ".")
        else:
            raise Refusal(
                f"The players can see {who.name} already. Hide someone with `set`.", verb="set"
            )


def call_in(draft: Draft, command: Command) -> None:
    called = []
    for who in named_combatants(draft, command):
        if not who.waiting:
            raise Refusal(f"{who.name} is not waiting. Pick one of the reinforcements.")
        called.append(draft.put(evolve(who, waiting=False)))
    for copies in by_series(called):
        draft.say(*name_several(copies), " joined the fight.")
    _add_to_order(draft, command, called)


def flee(draft: Draft, command: Command) -> None:
    for who in named_combatants(draft, command):
        running = command.number("n", who.standing)
        if not who.members_up:
            raise Refusal(
                f"{who.name}{who.status_phrase}, and cannot flee. Pick someone who is up."
            )
        if running > (who.standing or 1):
            raise Refusal(f"{who.name} has only {who.standing or 1} who could flee. Give fewer.")
        if running < who.standing:
            rest = draft.system.settle(draft.system.detach(evolve(who, count_dice=""), running)[0])
            draft.put(evolve(rest, ran=who.ran + running))
            draft.say(
                f"{running:,} of ", who, f" ran away, leaving {rest.standing:,}.", tone="fall"
            )
        else:
            draft.say(draft.put(evolve(who, status=Status.FLED)), " fled.", tone="fall")


def join(draft: Draft, command: Command) -> None:
    """Add combatants from another encounter, a party, a save or the campaign's cast."""
    tables = {table["name"]: table for table in draft.fetch("file", command.text("file"))}
    typed = command.lists.get("names", ())
    names = [match_name(name, tables, "combatant in that file") for name in typed]
    if not (names := names or [name for name, table in tables.items() if not table.get("player")]):
        raise Refusal("That file has only players' characters. Name those who join.")
    here, renamed = set(draft.fight.combatants), {}
    for name in names:
        table = {key: it for key, it in tables[name].items() if key != WARNINGS_KEY}
        if member := table.get(cast_members.MEMBER_KEY):
            _announce_newcomers(draft, command, [cast_members.add_to_fight(draft, member)])
            continue
        if table.get("arrives") and table.get("waiting"):  # count the round of arrival from now
            table["arrives"] += max(0, draft.fight.round - 1)
        _give_new_side_its_team(draft, table.get("side", FOES), table.pop(FIGHTS_WITH, ""))
        made = _create(draft, command, from_keys.read(draft, table))
        renamed[name] = name if made[1:] else made[0].name
    newcomers = [who for who in draft.fight if who.id not in here]
    warnings = [each for table in tables.values() for each in table.get(WARNINGS_KEY, ())]
    for fault in (*warnings, *references.look_up(draft, newcomers, renamed=renamed)):
        draft.note(fault, tone="warning")


def _likely_to_flee(form: FormState) -> str:
    """Return the selected row, unless it is a hero whose turn it is, or else a group of foes."""
    first = form.picked if form.selected and form.selected.player else form.selected
    likely = sorted(form.fight.lineup(), key=lambda who: (who.player, not who.count))
    return params.first_name([first, *likely], params.is_fighting)


def _bring_into_view(draft: Draft, command: Command, who: Combatant) -> None:
    here = draft.put(evolve(who, hidden=False, waiting=False))
    draft.say(here, " joined the fight." if who.waiting else " appeared.")
    if who.waiting:
        _add_to_order(draft, command, [here])


def _out_of_sight(who: Combatant) -> bool:
    return who.hidden or who.waiting


def _is_hidden_or_disguised(who: Combatant) -> bool:
    return _out_of_sight(who) or bool(who.alias)


def _has_a_secret(who: Combatant) -> bool:
    return _is_hidden_or_disguised(who) or any(each.secret for each in who.conditions)


def _is_waiting(who: Combatant) -> bool:
    return who.waiting


def _names_someone_waiting(form: FormState) -> bool:
    return any(map(_is_waiting, form.combatants("name")))


def _likely_to_reveal(form: FormState) -> str:
    """Return the row that the GM picked, or else an unseen combatant, or else any with a secret.

    Unseen combatants come first, so that an alias or a condition is not revealed by accident.
    """
    unseen = sorted(filter(_out_of_sight, form.fight), key=lambda who: who is not form.selected)
    disguised = filter(_is_hidden_or_disguised, form.fight)
    return params.first_name([form.picked, *unseen, *disguised, *form.fight], _has_a_secret)


_NAME_OR_NOTES = evolve(params.text('or notes: "6 bandits with swords"', "name"), is_notes=True)
_FROM = Param("from", Kind.WORD, "a foe in the library, whose keys are the defaults", rare=True)
_COPIES = Param("copies", Kind.AMOUNT, "empty: 1", positional=True, low=1, high=limits.COMBATANTS)
_FILE = params.required(
    "file", Kind.WORD, "an encounter, notes, a party, a save, or the cast", is_file=True
)


def _likely_wave(form: FormState) -> str:
    """Return the selected row or the first that waits, with any of its copies who wait too."""
    waiting = [who for who in (form.selected, *form.fight.lineup()) if who and who.waiting]
    if not waiting:
        return ""
    series = series_name(waiting[0].name)
    copies = {who.id for who in waiting if series_name(who.name) == series}
    return f"{series}*" if len(copies) >= MIN_COPIES else waiting[0].name


def verbs(system: AnySystem) -> tuple[Verb, ...]:
    initiative = (INITIATIVE_ROLL, *system.initiative_options)
    if_waiting = [evolve(it, shown=_names_someone_waiting) for it in initiative]
    secretive = params.several(
        params.someone(among=_has_a_secret),
        fits=_is_hidden_or_disguised,
        offer=_likely_to_reveal,
        help="and a row's letter; ← for all the copies",
    )
    waiting = params.several(
        params.someone(among=_is_waiting), fits=_is_waiting, offer=_likely_wave
    )
    fighting = params.several(params.someone(among=params.is_fighting), fits=params.is_fighting)
    members = params.amount("of a group; empty: all", low=1, high=limits.GROUP)
    return (
        Verb(
            "add",
            "Add",
            "Bring someone new in",
            add,
            (_NAME_OR_NOTES, _FROM, INITIATIVE_ROLL),
            ExtraPairs.KEYS,
            key="+",
            builder_key="+",
            campaign_key="+",
            footer={Mode.FIGHT: 9, Mode.BUILDER: 1, Mode.CAMPAIGN: 1},
            takes_sheets=True,
        ),
        Verb(
            "duplicate",
            "Duplicate",
            "Add fresh copies",
            duplicate,
            (params.someone(), _COPIES, INITIATIVE_ROLL),
            builder_key="d",
        ),
        Verb(
            "remove",
            "Remove",
            "Take someone out of the fight altogether",
            remove,
            (params.several(params.someone(), fits=params.anyone),),
            key="x",
            builder_key="x",
            campaign_key="x",
        ),
        Verb(
            "reveal",
            "Reveal",
            "Show the players someone unseen, the name behind an alias, or a secret condition",
            reveal,
            (secretive, *if_waiting),
            key="!",
            asks_first=False,
        ),
        Verb(
            "call",
            "Call in reinforcements",
            "Bring someone who is waiting into the order",
            call_in,
            (waiting, *initiative),
            between_fights=False,
            asks_first=False,
        ),
        Verb(
            "flee",
            "Run away",
            "Someone gets away, or some members of a group do",
            flee,
            (
                evolve(fighting, offer=_likely_to_flee),
                evolve(members, label="How many", required=False),
            ),
            key="X",
            between_fights=False,
            asks_first=False,
        ),
        Verb(
            JOIN,
            "Another encounter joins",
            "Its foes enter this fight, or a late hero does",
            join,
            (
                _FILE,
                Param("names", Kind.WORDS, "with commas between; empty: its foes", positional=True),
                INITIATIVE_ROLL,
            ),
            takes_sheets=True,
        ),
    )
