# Ruby Quiz 16's referee, with the input and output of referee.py: ruby referee.rb FILE LETTERS NAMES [mixes]
class Player
  ENTERED = []

  def self.inherited(player)
    ENTERED << player
  end

  def initialize(opponent_name); end
end

file, letters, names, mixes = ARGV
# So that a comparison of mixes meets the same match each time.
Random.define_singleton_method(:new) { |seed = 1| super(seed) } if mixes
require file
moves = letters.chars.zip(names.dup.force_encoding("utf-8").split(",").map(&:to_sym)).to_h
beats = { rock: :scissors, paper: :rock, scissors: :paper }
$stdout.sync = true
player = nil
$stdin.each_line(chomp: true) do |line|
  next player = Player::ENTERED.first.new("Opponent") if line.start_with?("new")

  you, them = player.choose, moves.fetch(line)
  warn player.mix.join(" ") if mixes
  player.result(you, them, you == them ? :draw : beats[you] == them ? :win : :lose)
  puts moves.key(you)
end
