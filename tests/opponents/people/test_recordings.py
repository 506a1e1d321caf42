import json

import pytest
from pandas import DataFrame

from throwdown import InputError
from throwdown.game.rules import parse_rules
from throwdown.opponents.people.recordings import Recording, load_recordings

GAMES = [Recording(bytes([0, 2]), bytes([1, 0])), Recording(bytes([1]), bytes([1]))]


def loaded(tmp_path, text, encoding="utf-8", columns="", **keywords):
    (path := tmp_path / "games.csv").write_bytes(text.encode(encoding))
    return load_recordings(f"{path}{columns}", **keywords)


def test_the_shipped_games_are_those_of_the_paper_and_a_fifth_is_held_back():
    everyone, held_back, rest = (load_recordings(f"people{part}") for part in ("", ":held_back=1", ":held_back=0"))
    assert [len(load_recordings(f"People:experiment={number}")) for number in (1, 2)] == [217, 192]
    assert (len(everyone), len(held_back)) == (409, 81)
    assert set(rest) == set(everyone) - set(held_back)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("person_moves,bot_moves\nR-S,PPR\nP,P\n", "utf-8"),
        ("id,bot_moves,person_moves\r\n1,P-R,RRS\r\n,,\r\n2,P,P", "utf-8-sig"),
        ('My study\n\nPerson Moves; Bot Moves;\n"r s";pr;\n\'-p;sp;\n', "utf-16"),
        ("person_moves\tbot_moves\nRS\tPR\nperson_moves\tbot_moves\nP\tP\n-\tR\n", "latin-1"),
        ("person_moves,bot_moves\nRS,PR\n\ufeffperson_moves,bot_moves\nP,P\n", "utf-8-sig"),
        ('person_moves,bot_moves\n"Rock, scissors",paper rock\npaper,paper\n', "utf-8"),
        ("game,round,person_moves,bot_moves\n1,1,R,P\n1,2,S,R\n2,1,P,P\nTotal,3,,\n", "utf-8"),
        ("Game;Round;Person move;Bot move\na;1.000;Scissor;ROCK\nb;1,0;p;p\na;9;rock;paper\na;10;none;r\n", "utf-8"),
        ("game_id,person_moves,bot_moves\n7,R,P\n7,,P\n8,P,P\n7,S,R\n", "utf-8"),
        ("match_id,round_index,person_moves,bot_moves\n7,1,S,R\n8,0,P,P\n7,0,R,P\n", "utf-8"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert loaded(tmp_path, text, encoding) == GAMES


def test_another_game_has_its_own_letters(tmp_path):
    games = loaded(tmp_path, "person_moves,bot_moves\nW,S\n", game=parse_rules("well").game)
    assert games == [Recording(bytes([3]), bytes([2]))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("person_moves,moves\nR,R\n", "columns person_moves and bot_moves"),
        ("person_moves,bot_moves\n", "holds no games"),
        ("person_moves,bot_moves\nR,R\nRX,RR\n", 'line 3: "X" is not a move'),
        ("person_moves,bot_moves\nRP\n", "line 2: the person has 2 moves, and the bot 0"),
        ("person_moves,bot_moves\nR,P,S,R\n", "line 2: there are more cells"),
        ("person_moves,bot_moves,bot_moves\nR,P,S\n", 'two columns named "bot_moves"'),
        ('person_moves,bot_moves,note\nR,P,"5 inch\nS,R,ok\n', "line 3: .* quotation mark left open"),
        ("person_moves,bot_moves\nR,P\nS,R\n", "one round in most rows.*rows=rounds for one game"),
        ("person_moves,bot_moves\nR,P\nS,R\nRR,PP\nR,P\nS,R\n", "one round in most rows"),
        ("game,person_moves,bot_moves\n1,R,P\n2,S,R\n", "one round in most rows.*rows=rounds,game= for one game"),
        ("round,person_moves,bot_moves\n1,R,P\n2,S,R\n1,P,P\n", "line 4: round 1 comes twice.*game=COLUMN"),
        ("round,person_moves,bot_moves\n1,R,P\n2,SS,RR\n3,P,P\n", "line 3: this row has 2 rounds"),
        ("round,person_moves,bot_moves\nfirst,R,P\n", 'line 2: "round" must be a whole number'),
        ("game,round,person_moves,bot_moves\n1,1,R,P\n,2,R,P\n", 'line 3: "game" is empty'),
        ("round,person_moves,bot_moves\n1,1,2\n", '"1" is not a move, and a number could stand for any'),
        ("round,person_moves,bot_moves\n1,Stein,Papier\n", '"Stein" is not a move'),
        ('{"steps": [[{}, {}], [{"action": 3}, {"action": 0}]]}', "step 1: 3 is not an action from 0 to 2"),
        ('{"steps": [[{}], [{"action": 0}]]}', "step 1: a step should be a list of two seats"),
        ('{"steps": [], "name": "connectx"}', 'an episode of "connectx"'),
        ('{"steps": [], "configuration": {"signs": 5}}', "played with 5 signs"),
        ('{"steps": [[', "not valid JSON"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(tmp_path, text)


def test_the_user_names_the_columns_and_the_layout(tmp_path):
    text = "Who,Trial,Player 1,Player 2\nann,2,S,R\nann,1,R,P\nbob,1,P,P\n"
    moves = ":person=Player 1,bot=player_2"
    assert loaded(tmp_path, text, columns=f"{moves},game=who,round=trial") == GAMES
    assert [len(each.bot) for each in loaded(tmp_path, text, columns=f"{moves},rows=rounds,round=")] == [3]
    assert [len(each.bot) for each in loaded(tmp_path, text, columns=f"{moves},rows=games")] == [1, 1, 1]
    for more, cause in {",round=trail": 'did you mean "trial"', ",rund=trial": 'did you mean "round"'}.items():
        with pytest.raises(InputError, match=cause):
            loaded(tmp_path, text, columns=moves + more)


def test_several_columns_may_tell_the_games_apart(tmp_path):
    text = "subject,block,round,person_moves,bot_moves\nann,1,2,S,R\nann,2,1,P,P\nbob,1,1,P,P\nann,1,1,R,P\n"
    assert loaded(tmp_path, text, columns=":game=Subject + Block") == [*GAMES, GAMES[1]]
    assert loaded(tmp_path, "trial,person_moves,bot_moves\n1,R,P\n1,S,R\n2,P,P\n", columns=":game=trial") == GAMES
    with pytest.raises(InputError, match='did you mean "block"'):
        loaded(tmp_path, text, columns=":game=subject+blok")


def test_a_slip_that_splits_a_game_gets_a_warning(tmp_path, caplog):
    text = "game,round,person_moves,bot_moves\n{},1,R,P\nann,2,S,R\nbob,1,P,P\n".format
    assert (loaded(tmp_path, text("ann")), caplog.text) == (GAMES, "")
    loaded(tmp_path, text("anne"))
    assert 'missing from 1 of its 3 games. The first is "ann".' in caplog.text


def test_a_game_may_be_longer_than_the_csv_modules_own_limit(tmp_path):
    (game,) = loaded(tmp_path, f"person_moves,bot_moves\n{'R' * 140_000},{'P' * 140_000}\n")
    assert game == Recording(bytes([0]) * 140_000, bytes([1]) * 140_000)


def test_each_seat_of_a_kaggle_episode_is_a_recorded_player(tmp_path, caplog):
    steps = [[{"action": first}, {"action": second}] for first, second in [(0, 0), (0, 1), (2, 0)]]
    steps.append([{"action": 7, "status": "INVALID"}, {"action": 1, "status": "DONE"}])
    for name in ("1.json", "2.JSON"):
        (tmp_path / name).write_text(json.dumps({"name": "rps", "configuration": {"signs": 3}, "steps": steps}))
    (tmp_path / "1_info.json").write_text('{"id": 1}')
    both_seats = [GAMES[0], Recording(GAMES[0].bot, GAMES[0].person)]
    assert load_recordings(tmp_path / "1.json") == both_seats
    with caplog.at_level("INFO", "throwdown"):
        assert load_recordings(tmp_path) == 2 * both_seats
    assert "1_info.json is not a Kaggle episode" in caplog.text


DILEMMA = parse_rules("dilemma").game
THREE_ROUNDS = [Recording(bytes([0, 0, 1]), bytes([0, 1, 1]))]
ONE_GAME_NUMBER = "{},game,choice,other\n1,1,c,c\n1,1,c,c\n2,1,d,d\n2,1,d,d\n".format
BY_PLAYER = "pair,round,who,move\n1,1,a,C\n1,1,b,C\n1,2,b,D\n1,2,a,C\n1,3,a,D\n1,3,b,D\n"


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("round,mine,theirs\n1,1,1\n2,1,0\n3,0,0\n4,NA,1\n", ",moves=1+0"),
        ("round;mine;theirs\n1;1,0;1.0\n2;1,00;0,0\n3;0;0\n", ",moves=1+0"),
        ('mine,theirs\n110,"1,0,0"\n', ",moves=1+0"),
        ("period,mine,theirs\n1,TRUE,true\n2,True,FALSE\n3,false,false\n", ",moves=true+false"),
        ("round,mine,theirs\n1,d,d\n2,d,c\n3,c,c\n", ",moves=D+C"),
        ("round,mine,theirs\n1,coop,Coop\n2,CO,defect\n3,def,d\n", ""),
    ],
)
def test_moves_may_be_the_files_own_words_or_the_start_of_a_name(tmp_path, text, moves):
    assert loaded(tmp_path, text, columns=f":person=mine,bot=theirs{moves}", game=DILEMMA) == THREE_ROUNDS


@pytest.mark.parametrize(
    ("cell", "moves", "cause"),
    [
        ("2", ":moves=1+0", 'line 2: "2" is not one of the moves'),
        ("-1", ":moves=1+0", '"-1" is not one of the moves'),
        ("1", ":moves=1+1", "a different word for each of stay"),
        ("1", "", "own words for stay.stall .* moves=1.0"),
        ("sta", "", '"sta" could be stay or stall'),
    ],
)
def test_a_move_is_never_guessed(tmp_path, cell, moves, cause):
    game = parse_rules({"moves": ["stay", "stall"], "payoffs": [[1, 0], [0, 2]]}).game
    with pytest.raises(InputError, match=cause):
        loaded(tmp_path, f"round,person_move,bot_move\n1,{cell},{cell}\n", columns=moves, game=game)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (ONE_GAME_NUMBER("subject"), "subject"),
        ("vp,game,choice,other\n" + "".join(f"{vp},{game},c,d\n" * 3 for vp in "ab" for game in "12"), "vp"),
        ("pay,vp,game,round,choice,other\n3,a,1,1,c,c\n0,a,1,2,c,d\n1,b,1,1,d,d\n1,b,1,2,d,d\n", "vp"),
    ],
)
def test_people_who_share_a_game_number_are_not_one_game(tmp_path, text, column):
    with pytest.raises(InputError, match=f'"{column}" is the likely cause.*game={column}.game'):
        loaded(tmp_path, text, columns=":person=choice,bot=other", game=DILEMMA)
    assert len(loaded(tmp_path, text, columns=f":person=choice,bot=other,game={column}+game", game=DILEMMA)) > 1


def test_a_game_that_the_user_names_gets_only_a_warning_and_a_score_none(tmp_path, caplog):
    assert len(loaded(tmp_path, ONE_GAME_NUMBER("score"), columns=":person=choice,bot=other", game=DILEMMA)) == 1
    assert not caplog.text
    loaded(tmp_path, ONE_GAME_NUMBER("Subject ID"), columns=":person=choice,bot=other,game=game", game=DILEMMA)
    assert '"subject_id" is the likely cause' in caplog.text


@pytest.mark.parametrize(
    "text", [BY_PLAYER, BY_PLAYER.replace("round", "n"), "pair,who,move\n1,a,CCD\n1,b,CDD\n", BY_PLAYER + "1,4,a,C\n"]
)
def test_with_a_row_for_each_player_both_are_recorded_people(tmp_path, text):
    games = loaded(tmp_path, text, columns=":move=move,player=who,game=pair", game=DILEMMA)
    assert games == [*THREE_ROUNDS, Recording(THREE_ROUNDS[0].bot, THREE_ROUNDS[0].person)]
    with pytest.raises(InputError, match='the game "1" has 3 players'):
        loaded(tmp_path, text + text.splitlines()[1].replace("a", "z"), columns=":player=who,game=pair", game=DILEMMA)


def test_a_data_frame_is_read_as_a_file_is():
    frame = DataFrame({"round": [1, 2, 3, 4], "coop": [1, 1, 0, 0], "before": [None, 1, 0, 0]}).set_index("round")
    frame["other"] = frame.before.shift(-1)
    assert load_recordings(frame, DILEMMA, {"person": "coop", "bot": "other", "moves": "1+0"}) == THREE_ROUNDS
    with pytest.raises(InputError, match='unknown column "person_moves" in the DataFrame'):
        load_recordings(frame, DILEMMA)


@pytest.mark.parametrize(
    ("name", "start", "kind", "advice"),
    [
        ("play.XLSX", b"PK\3\4", "a spreadsheet", "CSV UTF-8"),
        ("renamed.yaml", b"PK\3\4", "a spreadsheet", "CSV UTF-8"),
        ("play.RData", b"\x1f\x8b", "an R data file", "write.csv"),
        ("game.nfg", b'NFG 1 R "dilemma"', "a Gambit game", "holds no play"),
    ],
)
def test_another_programs_file_is_named_with_what_to_save_it_as(tmp_path, name, start, kind, advice):
    (path := tmp_path / name).write_bytes(start)
    with pytest.raises(InputError, match=f"is {kind}; .*{advice}"):
        load_recordings(path)
    with pytest.raises(InputError, match=f"is {kind}, not a game file; save .* as {path.stem}.yaml"):
        parse_rules(str(path))
