import pytest

from tests.formats.bots import assert_seeded, fault_of, load, moves_of, needs, write
from throwdown.formats import load_entries

pytestmark = needs("ruby")


def with_choose(tmp_path, body):
    return load(write(tmp_path, {"bot.rb": f"class Bot < Player\n  def choose\n    {body}\n  end\nend\n"}))


def test_a_file_may_hold_several_players_and_their_abstract_base(tmp_path):
    players = """
        #!/usr/bin/env ruby
        require "rock_paper_scissors"
        require "set"
        require "constants"
        # class Retired < Player
        module AB
          class Remembering < Player
            def initialize(opponent) super; @last = FIRST end
            def result(you, them, outcome) @last, @outcome = them, outcome end
          end
          class Copycat < Remembering
            class Unused; end
            def choose; puts "R"; STDOUT.puts "S"; @last end
          end
        end
        class ABJudge < AB::Remembering
          def choose; { nil => :rock, win: :rock, draw: :paper, lose: :scissors }[@outcome] end
        end
        exit if __FILE__ == $0
    """
    write(tmp_path, {"ab_players.rb": players, "constants.rb": "FIRST = :paper"})
    plays = {entrant.name: moves_of(entrant, "RSSR") for entrant in load_entries(str(tmp_path))}
    assert plays == {"Copycat": "PRSS", "ABJudge": "RPSP"}
    assert load(f"ruby:{tmp_path}/ab_players.rb:abjudge").name == "ABJudge"


def test_the_caller_is_named_play(tmp_path):
    assert moves_of(with_choose(tmp_path, "caller[0] =~ /[`#]play'/ ? :paper : :rock")) == "PPPP"


@pytest.mark.parametrize("pick", ["choice", "sample(random: Random.new)", "tap { srand }[rand(3)]"])
def test_chance_follows_the_seed(tmp_path, pick):
    assert_seeded(with_choose(tmp_path, f"[:rock, :paper, :scissors].{pick}"))


def test_a_bundled_gem_can_be_required(tmp_path):
    assert moves_of(with_choose(tmp_path, "require 'matrix'; Matrix[[1]].trace == 1 ? :paper : :rock"), "R") == "P"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("case 1\n when 1: :rock\n end", "SyntaxError: bot.rb:4: syntax error"),
        ("raise 'no idea'", "RuntimeError: no idea\nbot.rb:3"),
        ("require 'no_such_gem'", "cannot load such file -- no_such_gem"),
        ("'rock'", 'invalid move: "rock"'),
    ],
)
def test_faults_are_explained(tmp_path, body, expected):
    assert expected in fault_of(with_choose(tmp_path, body))
