"""The forecast: a fight played out thousands of times. Import it late, as numpy loads slowly.

Start at `simulation.py`. Where it can, it plays a *batch* of fights side by side in numpy arrays,
taking one turn in all of them at once. The modules share these words:

row, column: Most arrays have a row for each combatant and a column for each fight. A parameter
    named `rows` or `fights` is an array of such row or column numbers.
cell: One combatant in one fight, as an index into the flattened array: row * count + column.
    `at(array, cells)` reads cells, and `array.ravel()[cells] = ...` writes them.
ledger: The game's own arrays of hit points. See `rules/ledger.py`.
stance: A number for all that affects a combatant's attacks, other than exact hit points.
band: The little that a stance does keep of hit points, such as wounded or not.
variant: A combatant as one roll of the encounter file's dice leaves them, as for `hp = "2d6"`.
slice: One of the 1,024 equal parts of a random number, which looks up a result in a table.
"""
