"""The screens. They hold no rule, and no state of the fight."""
