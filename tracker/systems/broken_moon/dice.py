"""A trait roll: bonus and penalty dice, botches, and blowing the top off."""

from collections.abc import Sequence

from attrs import frozen

from tracker.api import Pool
from tracker.api.dice import Chances
from tracker.api.text import with_count

SIDES = 6
# The odds count this many top-off dice in a row. A longer run has a chance below 1 in 10**9.
TOP_OFF_DEPTH = 11


@frozen
class TraitPool(Pool):
    """Six-sided dice. With bonus dice the best are kept, and with penalty dice the worst."""

    extra: int = 0  # bonus dice above zero, penalty dice below

    @property
    def kept(self) -> int:
        return self.dice[0].number

    @property
    def thrown(self) -> int:
        return self.kept + abs(self.extra)

    @property
    def instruction(self) -> str:
        if not self.extra:
            return str(self)
        return f"{self.thrown}d{SIDES}, keep {'best' if self.extra > 0 else 'worst'} {self.kept}"

    @property
    def in_words(self) -> str:
        kept, extra = with_count(self.kept, "die", "dice"), abs(self.extra)
        kind = "bonus" if self.extra > 0 else "penalty"
        if not extra:
            return kept
        return f"{kept} and {f'{extra} {kind} dice' if extra > 1 else f'a {kind} die'}"

    def botches(self, total: int) -> bool:
        return total == self.kept

    def tops_off(self, total: int) -> bool:
        """Return whether this total means all sixes, which earns another die."""
        return total >= self.kept * SIDES and total % SIDES == 0

    def next_die(self, faces: Sequence[int]) -> int:
        return SIDES if len(faces) < self.thrown or self.tops_off(self.total(faces)) else 0

    def total(self, faces: Sequence[int]) -> int:
        return sum(faces) - sum(self._dropped(faces))

    def _dropped(self, faces: Sequence[int]) -> list[int]:
        if not self.extra:
            return []
        return sorted(faces[: self.thrown], reverse=self.extra < 0)[: abs(self.extra)]

    def working(self, faces: Sequence[int]) -> list[str]:
        """Return the faces, with dropped dice in brackets and top-off dice after a `!`."""
        dropped, words = self._dropped(faces), []
        for face in faces[: self.thrown]:
            if face in dropped:
                dropped.remove(face)
                words.append(f"({face})")
            else:
                words.append(str(face))
        return words + [f"!{face}" for face in faces[self.thrown :]]

    def remark(self, total: int) -> str:
        return "botch" if self.botches(total) else ""

    def unfinished(self, total: int) -> str:
        return "All sixes! Type the top-off die" if self.tops_off(total) else ""

    def warning_for_sum(self, terms: Sequence[int]) -> str:
        top_off = [term for at, term in enumerate(terms) if self.tops_off(sum(terms[:at]))]
        if wrong := [term for term in top_off if not 1 <= term <= SIDES]:
            return f"A top-off die cannot show {wrong[0]}"
        return "" if self.tops_off(sum(terms[:-1])) else self.warning_for_total(sum(terms))

    def warning_for_total(self, total: int) -> str:
        if self.tops_off(total):
            return f"{total} on {self} leaves a top-off die unrolled"
        if total > self.highest:
            return f"{total} on {self} needs top-off dice"
        return super().warning_for_total(total)

    def chances(self) -> Chances:
        import icepool  # slow to load, and only the odds need it

        die = icepool.d(SIDES)
        thrown = die.pool(self.thrown)
        kept = (thrown.highest if self.extra > 0 else thrown.lowest)(self.kept).sum()
        chances = {total: ways / kept.denominator() for total, ways in kept.items()}
        all_sixes, more = chances.pop(self.highest), die.explode(depth=TOP_OFF_DEPTH)
        for added, ways in more.items():
            chances[self.highest + added] = all_sixes * ways / more.denominator()
        return chances


def trait_pool(dice: int, extra: int = 0, reasons: Sequence[str] = ()) -> TraitPool:
    return TraitPool(Pool.of(dice, SIDES).dice, reasons=tuple(reasons), extra=extra)


def is_botch(pool: Pool, total: int) -> bool:
    return isinstance(pool, TraitPool) and pool.botches(total)
