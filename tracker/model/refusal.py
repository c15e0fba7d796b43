"""Refusals: errors that are shown to the GM, with the place, the cause and the cure."""

import difflib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from tracker.model.text import fold_name, join_words, one_line, printable, quote_briefly

_MAX_KEYS_LISTED = 12  # with no more keys than this, a hint lists them all


# Takes an unknown word and what it was typed as, such as "command". Returns a sentence about
# another game that has that word, or "".
OtherGameHint = Callable[[str, str], str]


def no_hint(word: str, place: str) -> str:
    return ""


class Refusal(Exception):
    """An error to show to the GM. Whatever raised it has changed nothing.

    Args:
        faults: One message for each problem, with its cause and its cure.
        verb: The name of a verb that would fix the problem. A screen shows its hotkey.
    """

    def __init__(self, *faults: str, verb: str = "") -> None:
        self.faults, self.verb = tuple(map(printable, faults)), verb
        super().__init__("\n".join(self.faults))

    def at(self, place: object) -> "Refusal":
        """Return a copy in which each fault starts with the place where it was found."""
        return Refusal(*(f"{place}: {fault}" for fault in self.faults), verb=self.verb)

    @property
    def reason(self) -> str:
        """The faults as one text, without any advice on how to override them."""
        return " ".join(self.faults)

    def message(self, override: str, hotkey: str = "") -> str:
        """Return the text for a screen.

        `override` says how to override a rule there, and `hotkey` is the key that runs `verb`.
        """
        return f"{self.reason.removesuffix('.')} ({hotkey})." if hotkey else self.reason


class RuleRefusal(Refusal):
    """A refusal for breaking a rule of the game, which the GM can override with `force`."""

    def __init__(self, reason: str, advice: str, verb: str = "") -> None:
        self._reason, self._advice = reason, advice
        super().__init__(self.message("add `force`"), verb=verb)

    @property
    def reason(self) -> str:
        return self._reason

    def message(self, override: str, hotkey: str = "") -> str:
        advice = f"{self._advice} ({hotkey})" if hotkey else self._advice
        return f"{self.reason} {advice}, or {override}."


class Faults:
    """Collects refusals, so that all the faults in a file can be reported together."""

    def __init__(self) -> None:
        self.found: list[str] = []

    @contextmanager
    def at(self, place: str = "") -> Iterator[None]:
        """Catch a refusal in the `with` block, and record its faults under this place."""
        try:
            yield
        except Refusal as refusal:
            self.found += (refusal.at(place) if place else refusal).faults

    def refuse(self) -> None:
        """Raise one refusal with all the recorded faults, if there are any."""
        if self.found:
            raise Refusal(*self.found)


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a hint for an unknown word: the closest known word, or else all the choices."""
    by_fold = {fold_name(each): each for each in known}
    if close := difflib.get_close_matches(fold_name(word)[:100], by_fold, n=1):
        return f"Did you mean `{by_fold[close[0]]}`?"
    return (
        f"Choose from {join_words(list(by_fold.values()), 'or')}." if by_fold else "There is none."
    )


def suggest_key(
    word: str, known: Iterable[str], example: Callable[[str], str] = lambda key: ""
) -> str:
    """Return a hint for an unknown key.

    It says "Did you mean" only for a likely misspelling, because a key that is merely similar
    probably means something else.
    """
    known, word = list(known), word[:100]
    as_many_words = [each for each in known if each.count("_") == word.count("_")]
    misspelt = difflib.get_close_matches(word, as_many_words, 1, 0.8)
    misspelt += difflib.get_close_matches(word, known, 1, 0.92)
    if misspelt:
        return f"Did you mean `{misspelt[0]}`?"
    if len(known) <= _MAX_KEYS_LISTED:
        return suggest("", known)
    shortened = [each for each in known if each.startswith(word)]
    same_initial = [each for each in known if each[:1] == word[:1]]
    [nearest] = difflib.get_close_matches(word, shortened or same_initial or known, 1, 0)
    shown = example(nearest)
    return f"The nearest is `{nearest}`{shown and f', as in {shown}'}."


def match_name(word: str, names: Iterable[str], what: str) -> str:
    """Return the name that the word matches in full or as a unique prefix, or refuse.

    Accents matter only when several names match without them. `what` names the kind of thing for
    the refusal.
    """
    names = list(names)
    if word in names:
        return word
    wanted, accented = fold_name(word), one_line(word).casefold()
    starting = [name for name in names if wanted and fold_name(name).startswith(wanted)]
    found = [name for name in starting if fold_name(name) == wanted] or starting
    found = [name for name in found if name.casefold().startswith(accented)] or found
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(
            f"{quote_briefly(word)} could be {join_words(found, 'or')}. Type more of the name."
        )
    raise Refusal(f"There is no {what} called {quote_briefly(word)}. {suggest(word, names)}")


class Interruption(Exception):
    """Raised on purpose to stop a rule part of the way through. It is not an error in the rule."""


# Slow work calls this often. It may pause the work, or raise an `Interruption` to cancel it.
CancelCheck = Callable[[], None]
