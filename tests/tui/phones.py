"""Phones without a browser or a server: messages go straight to the app's model of them."""

from uuid import uuid4

from tracker.tui.forms.attack import AttackForm, attack_verbs
from tracker.tui.forms.command import CommandForm
from tracker.tui.forms.rehearsal import FormContext
from tracker.tui.phones.table import Phones


class Table:
    """Each phone's id is the name of the hero that it first claimed."""

    def __init__(self, session, *heroes):
        self.session, self.phones, self.form = session, Phones(), None
        for hero in heroes:
            self.say(hero, "claim", name=hero)

    def view(self, phone):
        self.phones.follow(self.session, self.form)
        return self.phones.views()[phone]

    def asks(self, phone):
        view = self.view(phone)
        return f"{view['task']}: {view['dice']}" if "task" in view else ""

    def say(self, phone, type, **fields):
        self.phones.follow(self.session, self.form)
        self.phones.receive({"phone": phone, "type": type, "id": uuid4().hex, **fields})
        return self.view(phone)

    def send(self, phone, total, roll=None, sure=""):
        roll = roll or self.view(phone)["roll"]
        return self.say(phone, "total", roll=roll, total=str(total), sure=sure)

    def open(self, verb, **given):
        play = self.session.play
        context = FormContext(play, self.session.fight, 0, lambda refusal, _: str(refusal))
        kind = AttackForm if play.verbs[verb] in attack_verbs(play.verbs) else CommandForm
        self.form = kind(context, play.verbs[verb], given)
        return self.form

    def enter(self):
        self.session.do(self.form.result())
        self.form = None
        return self.session.history.events[-1].line
