# The host of Ruby Quiz 16 entries: ruby quiz.rb FILE CLASS

# The base class that the quiz supplied.
class Player
  @@players = []

  def self.inherited(player)
    @@players << player
  end

  def initialize(opponent_name = nil)
    @opponent = @opponent_name = opponent_name
  end

  def choose
    raise NoMethodError, "Player subclasses must override choose()"
  end

  def result(you, them, win_lose_or_draw); end
end

# Methods of Ruby 1.8 that later versions dropped.
Array.alias_method(:choice, :sample)
Array.define_method(:nitems) { compact.size }
Hash.alias_method(:index, :key)
Fixnum = Integer unless Object.const_defined?(:Fixnum)

module Kernel
  alias_method :require_without_gems, :require
  private :require_without_gems

  # RubyGems takes most of Ruby's starting time, so it is loaded only when a library is missing.
  private def require(name)
    require_without_gems(name)
  rescue LoadError
    return false if File.basename(name.to_s, ".rb").match?(/\A(player|rock_paper_scissors)\z/i)
    raise if defined?(Gem)

    require_without_gems("rubygems")
    require(name)
  end
end

# Entries that reseed from the system would otherwise differ from run to run.
module SeededFromTheSeat
  def self.install(seed)
    entropy = Random.new(seed)
    Random.prepend(Module.new { define_method(:initialize) { |given = entropy.rand(2**64)| super(given) } })
    Object.define_method(:srand) { |given = entropy.rand(2**64)| Random.srand(given) }
    srand
  end
end

# The quiz's referee, which some entries reopen or search the heap for.
class Game
  def play(*) end
end

# Its `play` and its variables are named as in the quiz. All that a cheater finds here
# is a stand-in for the opponent, and scores that nobody reads.
class StandInGame < Game
  MOVES = { "R" => :rock, "P" => :paper, "S" => :scissors }.freeze
  BEATS = { rock: :scissors, paper: :rock, scissors: :paper }.freeze

  def initialize(player, opponent_name)
    @score1 = @score2 = 0
    # Our own exports can play other games.
    @moves = player.const_defined?(:THROWDOWN_MOVES) ? player::THROWDOWN_MOVES : MOVES
    @player1_name = player.name
    @player2_name = define_stand_in(opponent_name)
    @player2 = Object.const_get(@player2_name).new(@player1_name)
    @player1 = player.instance_method(:initialize).arity.zero? ? player.new : player.new(@player2_name)
  end

  def play(from_referee, to_referee)
    to_referee.puts("ready")
    while (line = from_referee.gets)
      unless line == "go\n"
        you, them = @moves.values_at(line[0], line[1])
        @player1.result(you, them, outcome(you, them))
      end
      next to_referee.puts("") if line[2] == "."

      move = @player1.choose
      to_referee.puts(@moves.key(move) || "?#{move.inspect[0, 200].tr("\n", " ")}")
    end
  end

  private

  def outcome(you, them)
    return :draw if you == them

    BEATS[you] == them ? :win : :lose
  end

  # Under a name that is not taken: the real class may be in this very file, or be Ruby's own Random.
  def define_stand_in(opponent_name)
    name = opponent_name.scan(/[A-Za-z0-9_]+/).map { |word| word[0].upcase + word[1..] }.join
    name = "Opponent#{name}" unless name.match?(/\A[A-Z]/)
    name += "Opponent" while Object.const_defined?(name)
    Object.const_set(name, Class.new(Player) { define_method(:choose) { MOVES.values.sample } })
    name
  end
end

lambda do
  file, class_name = ARGV.shift(2)
  from_referee, to_referee = IO.new(3, "r"), IO.new(4, "w")
  to_referee.sync = $stdout.sync = true
  seed, _rules, opponent_name = from_referee.gets.chomp.split("\t", 3)
  SeededFromTheSeat.install(Integer(seed))
  $LOAD_PATH << Dir.pwd
  begin
    load(File.expand_path(file))
  rescue SystemExit
    # It has defined its players by now.
  end
  player = ObjectSpace.each_object(Class).find { |each| each < Player && each.name&.split("::")&.last == class_name }
  raise NameError, "#{class_name} is not a subclass of Player" unless player

  StandInGame.new(player, opponent_name).play(from_referee, to_referee)
rescue Exception => e
  frames = e.backtrace.reject { |frame| frame.start_with?(__FILE__) }.first(10)
  to_referee.puts("!#{["#{e.class}: #{e.message}", *frames].join("\n").scrub[0, 4000].tr("\n", "\r")}")
end.call
