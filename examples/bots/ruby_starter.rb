# Ruby Quiz 16's format. This bot keeps a move while it wins, and otherwise picks at random.
class RubyStarter < Player
  def initialize(opponent_name)
    super
    @move = :rock
  end

  def choose
    @move
  end

  def result(you, them, win_lose_or_draw)
    @move = [:rock, :paper, :scissors].sample unless win_lose_or_draw == :win
  end
end
