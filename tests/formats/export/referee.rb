# The same referee as referee.py, for Ruby Quiz entries: ruby referee.rb FILE
class Player
  def initialize(opponent_name); end
end

require ARGV.shift
MOVES = { "R" => :rock, "P" => :paper, "S" => :scissors }.freeze
$stdout.sync = true
player = nil
$stdin.each_line(chomp: true) do |line|
  next player = Entry.new("Opponent") if line.start_with?("new")

  you, them = player.choose, MOVES.fetch(line)
  player.result(you, them, %i[draw win lose][(MOVES.values.index(you) - MOVES.values.index(them)) % 3])
  puts MOVES.key(you)
end
