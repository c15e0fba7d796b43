"""The names of fields and choices that a screen uses to open a form with something filled in."""

KEY_PREFIX = "key:"  # a key's field is named "key:hp", and a list's items "key:weapons/0" and so on
WHAT = "what"  # the Add form's first field, whose choices follow
FOE, HERO, LIBRARY = "A foe, or a group", "A hero, from their sheet", "A foe from the library"
OBJECT, HAZARD = "An object, such as a wall", "A hazard, such as a flood"
ALL_COPIES = "all_copies"  # the checkbox that sends an edit to a whole series
