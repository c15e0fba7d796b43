"""All the phones at the table: it reads their messages, and works out what each should show."""

from collections.abc import Callable
from pathlib import Path

from tracker.model.combatant import Combatant
from tracker.model.dice.rolls import Call
from tracker.model.fight import Fight
from tracker.model.history import History
from tracker.model.keys import Table
from tracker.projection.fight import Projection
from tracker.projection.prompts import Prompts
from tracker.projection.sources import projector_for
from tracker.storage.session import Session
from tracker.tui.forms.command import CommandForm
from tracker.tui.phones.offers import Offer, Turn, last_attack
from tracker.tui.phones.seats import Phone, Seats
from tracker.tui.phones.totals import Totals, query_for
from tracker.web.messages import Message

_LAPSED = "The fight moved on without your attack"


class Phones:
    def __init__(self) -> None:
        self.seats = Seats()
        self._session: Session | None = None
        self._fight: Fight | None = None
        self._form: CommandForm | None = None
        self._totals, self._turn = Totals(), Turn()
        self._turn_began: tuple[object, int] = None, 0  # which turn, and its owner's last attack
        # These are slow to make, so each is kept until what it was made from has changed.
        self._prompts: Prompts | None = None
        self._attack_view: Table | None = None
        self._projector: tuple[Path | None, Callable[[History], Projection]] = None, Projection

    # The GM's side

    def follow(self, session: Session | None, form: CommandForm | None) -> None:
        """Take note of what the GM has open, and fill in the form. This is quick."""
        fight = session.fight if session else None
        if session is not self._session:
            self.answer_offer(_LAPSED, "warn")
        elif fight and self._fight and fight is not self._fight:
            self.seats.follow_renames(self._fight, fight)
        if fight is not self._fight:
            self._totals, self._prompts, self._attack_view = Totals(), None, None
        self._session, self._fight = session, fight
        self._form = form if form and form.fight is fight else None
        if self._form:
            self._totals.fill(self._form)

    @property
    def heroes(self) -> dict[Phone, int]:
        return self.seats.heroes(self._fight.combatants if self._fight else {})

    @property
    def offer(self) -> Offer | None:
        return self._turn.offer

    def accept_offer(self, as_offered: bool) -> None:
        """The player is told when the attack has been made, since the GM may yet cancel it."""
        self._turn.acceptance = "Accepted" if as_offered else "Changed and accepted"

    def answer_offer(self, verdict: str, tone: str) -> None:
        """End the chance to offer, and tell the player what became of their attack, if any."""
        for phone, hero in self.heroes.items():
            if self.offer and hero == self.offer.aim.hero:
                phone.notice = f"{verdict}: {self.offer.aim.words}, {self.offer.total}.", tone
        self._turn, self._attack_view = Turn(), None

    # The phones' side

    def receive(self, message: Message) -> None:
        phone = self.seats.phone(message["phone"])
        if message["id"] == phone.answered:  # it was sent again, because the answer was lost
            return
        self.catch_up()
        phone.answered, phone.notice, phone.query = message["id"], None, None
        hero = self.heroes.get(phone)
        if message["type"] == "claim":
            self.seats.claim(phone, message["name"], self._heroes_by_name())
        elif message["type"] == "total":
            self._receive_total(phone, hero, message)
        elif hero and self._prompts and hero == self._prompts.turn[1]:
            self._turn.picked, self._attack_view = (message["target"], message["weapon"]), None
        self.catch_up()

    def _receive_total(self, phone: Phone, hero: int | None, message: Message) -> None:
        roll, total, aim = message["roll"], message["total"], self._turn.aim
        aim = aim if aim and aim.roll == roll else None
        call: Call | None = aim.call if aim else self._totals.asked.get(roll)
        if not (call and call.by and call.by.id == hero):
            phone.notice = f"The fight has moved on, so {total or 'that'} was not used.", "warn"
        elif (
            total and (call.choice or not message["sure"]) and (it := query_for(roll, call, total))
        ):
            phone.query = it
        elif aim:
            self._turn.offer = Offer(aim, total) if total else None
        elif total:
            self._totals.received[roll] = total
        else:
            self._totals.received.pop(roll, None)

    def catch_up(self) -> Prompts | None:
        """Project the fight if it has changed, and settle the claims and the offer by it."""
        if not (session := self._session) or not self.seats.phones:
            return None
        if not self._prompts:
            if self._projector[0] != session.path:
                self._projector = session.path, projector_for(session.path)
            self._prompts = Prompts(self._projector[1](session.history))
            self._end_turn_if_over(session.history, self._prompts.turn)
        self.seats.settle(self._heroes_by_name())
        return self._prompts

    def _heroes_by_name(self) -> dict[str, Combatant]:
        fight, prompts = self._fight, self._prompts
        return {name: fight[id] for name, id in prompts.heroes.items()} if fight and prompts else {}

    def _end_turn_if_over(self, history: History, turn: tuple[int, int | None]) -> None:
        before, self._turn_began = self._turn_began, (turn, last_attack(history, turn[1]))
        if self._turn_began == before:
            return
        has_attacked = self.offer and last_attack(history, self.offer.aim.hero) > before[1]
        if has_attacked and self._turn.acceptance:
            self.answer_offer(self._turn.acceptance, "good")
        else:
            self.answer_offer(_LAPSED, "warn")
        for phone, hero in self.heroes.items():
            if turn != before[0] and hero == turn[1]:  # last turn's verdict would mislead
                phone.notice = None

    def views(self) -> dict[str, object]:
        """Return what each phone should show, by its id, and under "" what a new one should."""
        prompts, views = self.catch_up(), dict[str, object]({"": {"name": ""}})
        heroes = self.heroes
        for id, phone in self.seats.phones.items():
            rolls = self._rolls_view(prompts, heroes[phone]) if prompts and phone in heroes else {}
            # A notice that has been sent lasts until there is something new to roll.
            asked = str(rolls["roll"]) if "task" in rolls else phone.asked
            if asked != phone.asked and phone.notice is phone.sent_notice:
                phone.notice = None
            phone.asked, phone.sent_notice = asked, phone.notice
            own = ("name", "standing", "answered", "notice", "query")
            views[id] = rolls | {name: getattr(phone, name) for name in own}
        return views

    def _rolls_view(self, prompts: Prompts, hero: int) -> Table:
        """Return the roll that the GM's form wants, or else the attack that the hero can offer."""
        form, totals, offer = self._form, self._totals, self.offer
        owed, sent = totals.of_hero(form, hero) if form else (None, [])
        view: Table = {}
        if sent:
            view |= {"sent": " ".join(totals.received[id] for id in sent), "undo": sent[-1]}
        if form and owed:
            prompt = prompts.for_rolls(owed.calls, form.rehearsal.verb.title)
            totals.asked[owed.id] = owed.calls[0]
            return view | prompt._asdict() | {"roll": owed.id, "choice": owed.calls[0].choice}
        if offer and offer.aim.hero == hero and not sent:
            return {"offered": f"{offer.aim.words}, {offer.total}"}
        if not sent and (options := prompts.attack_options(hero)):
            self._attack_view = self._attack_view or self._turn.view(prompts, hero, options)
            return self._attack_view
        return view
