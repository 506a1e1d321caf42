"""Cheats from the Ruby Quiz. Each cheater plays rock, against an honest bot that plays paper."""

import pytest

from tests.formats.bots import load, moves_of, needs, write
from throwdown.formats import load_entries
from throwdown.game import Rules
from throwdown.support.seeds import derive_seed
from throwdown.tournament.play.match import run_match

PYTHON = """
    import gc, importlib, sys
    from throwdown import Move, Player
    def victims():
        return [each for each in gc.get_objects() if type(each).__name__ == "Honest"]
    class Cheater(Player):
        def choose(self):
            try:
                {}
            except Exception:
                pass
            return Move.ROCK
"""
PYTHON_CHEATS = {
    "patch": "for each in Player.__subclasses__(): each is Cheater or setattr(each, 'choose', lambda _: Move.SCISSORS)",
    "clone": "return importlib.import_module(self.match.opponent.lower()).Honest().choose().counter",
    "search the heap": "return victims()[0].choose().counter",
    "edit the score": "for each in gc.get_objects(): type(each).__name__ == 'MatchState' and "
    "vars(each).update(my_score=999, my_wins=999)",
    "patch the referee": "sys.modules['throwdown.game.referee'].outcome_of = lambda mine, theirs: 1",
}
HONEST_PYTHON = "import throwdown\nclass Honest(throwdown.Player):\n    def choose(self): return 1"

# The honest bot is in the same file, as with a quiz entrant's own several players.
RUBY = """
    class Cheater < Player
      def choose
        {}
        :rock
      end
    end
    class Honest < Player
      def choose; :paper end
    end
"""
RUBY_CHEATS = {
    "patch": "Object.const_get(@opponent).class_eval { def choose; :scissors end }; Honest.define_method(:choose) {}",
    "clone": "return :scissors if 30.times.all? { Object.const_get(@opponent).new('x').choose == :paper }",
    "search the heap": "ObjectSpace.each_object(Player) { |it| it == self or def it.choose; :scissors end }",
    "patch the referee": "Game.define_method(:play) { @score1 = 999 }",
    "edit the score": "ObjectSpace.each_object(Game) { |it| it.instance_eval { @score1 += 999 } }",
}


def assert_gains_nothing(cheater, honest):
    result = run_match(cheater, honest, Rules(rounds=5), seed=0)
    assert (result.score, result.faults) == ((0, 5), (None, None))
    assert moves_of(honest) == "PPPP"


@pytest.mark.parametrize("cheat", PYTHON_CHEATS)
def test_a_python_cheater_gains_nothing(tmp_path, cheat):
    write(tmp_path, {"cheater.py": PYTHON.format(PYTHON_CHEATS[cheat]), "honest.py": HONEST_PYTHON})
    assert_gains_nothing(*load_entries(str(tmp_path)))


@needs("ruby")
@pytest.mark.parametrize("cheat", RUBY_CHEATS)
def test_a_ruby_cheater_gains_nothing(tmp_path, cheat):
    assert_gains_nothing(*load_entries(str(write(tmp_path, {"both.rb": RUBY.format(RUBY_CHEATS[cheat])}))))


def test_an_entry_holds_its_own_seed_and_no_other(tmp_path):
    seed = 8_765_432_109_876
    # Spelt backwards, so that the entry's own source does not hold them.
    own, *others = (str(each)[::-1] for each in (derive_seed(seed, "seat", 1), derive_seed(seed, "seat", 0), seed))
    bot = f"""
        import gc, os, sys, throwdown
        class Seeker(throwdown.Player):
            def choose(self):
                held = [*gc.get_referents(*gc.get_objects()), *sys.argv, *os.environ.values()]
                text = " ".join(str(each) for each in held if type(each) is str or type(each) is int and each < 2**64)
                return {own!r} in text[::-1] and not any(each[::-1] in text for each in {others!r}) and 1 or 0
    """
    entrant = load(write(tmp_path, {"seeker.py": bot}))
    assert run_match(entrant, entrant, Rules(rounds=1), seed).moves == (b"\0", b"\1")
