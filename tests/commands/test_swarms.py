from tests.games import FORD, Game, ford


def test_a_swarm_takes_its_targets_in_turn_with_separate_rolls():
    game = ford("swarm Rat Ada Bo count=4 roll=11/11/11/9 defense=8/6/11/5 armor=/4//1")
    assert (game["Ada"].hp, game["Bo"].hp) == (26, 7)
    assert "4 attacks, 3 hits" in game.log


def test_a_wound_counts_from_the_next_attack():
    ford().refuses(
        "swarm Rat Bo count=2 roll=11/11 defense=5/1,2,3 armor=1", "Type 4 faces", "wounded"
    )


def test_attackers_move_on_from_a_target_that_drops():
    game = ford("set Bo hp_now=1", "swarm Rat Bo Ada count=3 roll=11/11/11 defense=5/9/9 armor=1")
    assert (game["Bo"].hp, game["Ada"].hp) == (-10, 26)


def test_a_swarm_is_one_step_and_a_huge_one_keeps_tallies():
    game = ford("set Rat count=1000", "set Ada hp=90000")
    before = game.fight
    [summary, _] = game.do("swarm Rat Ada").history.events[-1].log
    assert "1,000 attacks" in summary.text
    assert len(summary.details) == 301
    assert game.do("undo").fight == before


def test_a_flurry_takes_the_cost_of_its_actions():
    game = ford("flurry Ada Rat 3 roll=5,5,5/1,2,2/6,6,5 defense=4/9/3")
    assert (game["Rat"].standing, game["Ada"].actions_left) == (8, 0)


def test_a_blast_costs_one_point_and_each_member_defends():
    game = ford("blast Bo Rat 3 roll=12 defense=4/11/8")
    assert (game["Rat"].standing, game["Bo"].magic) == (8, 2)


def test_auto_plays_to_the_end_in_one_step():
    game = Game(FORD, "auto")
    assert len(game.fight.teams_standing()) == 1
    assert game.do("undo").fight.round == 0


def test_auto_plays_the_given_number_of_rounds():
    assert ford("set Chief hp=900", "set Ada hp=900", "auto rounds=2").now == (3, "Ada")


def test_auto_does_not_repeat_an_action_already_taken():
    game = ford("attack Ada Chief roll=5 defense=9", "auto rounds=1")
    assert "Ada →" not in game.log


def test_auto_stops_when_a_players_character_is_wounded():
    game = ford("set Chief hp=900 attack=5", "auto until=wounded")
    assert "It stopped because" in game.log
    assert sum(who.status != "ok" for who in game.fight if who.player) == 1


def test_auto_calls_a_draw_where_nobody_can_be_hurt():
    game = ford(*(f"set {name} armor=9999" for name in ("Ada", "Bo", "Chief", "Rat")), "auto")
    assert "It is a draw" in game.log
    assert game.fight.is_contested()
