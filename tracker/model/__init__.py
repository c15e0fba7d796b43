"""The values that everything else works on: dice, combatants, the fight and its events."""
