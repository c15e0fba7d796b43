"""What the players are shown of a game, by every way that there is."""

import json

from tracker.projection.fight import Projection
from tracker.views import lines
from tracker.views.players import chronicle, markdown, recap, screen, status
from tracker.web import frames, replay


def board(game, step=None):
    return Projection(game.history).scene(step).board


def names(game):
    return [row.name for row in board(game).rows]


def story(game):
    return Projection(game.history).story()


def told(game):
    return [line.text for step in story(game).steps for line in step.news]


def recap_of(game):
    meeting, rounds, ending = recap.recap_blocks(story(game))
    return [meeting, *rounds, ending]


def html(game):
    return replay.html(chronicle.fight_chronicle(story(game)))


def on_screens(scene):
    drawn = (line for size in ((80, 24), (200, 60)) for line in screen.draw(scene, *size))
    board = scene.board
    sent = json.dumps([frames.live_frame(scene), status.as_json(board)], ensure_ascii=False)
    return "\n".join([*map(lines.plain, drawn), sent, status.as_text(board)])


def everything_shown(game):
    whole = story(game)
    page = replay.html(chronicle.fight_chronicle(whole))
    own = page[page.index("<body") : page.index("<script>")]  # without its style and its script
    return "\n".join([on_screens(Projection(game.history).scene()), markdown.fight_log(whole), own])
