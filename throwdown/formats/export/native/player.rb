# encoding: utf-8
# @HEADING@
#
# The agent is the shared library at the end, which this class calls through Fiddle.
# @DECLARATION@
require "fiddle"
require "tempfile"

class @NAME@ < Player
  THROWDOWN_MOVES = { @MOVES@ }.freeze
  # Fiddle lets other threads run during a call.
  LOCK = Mutex.new

  # The mix behind its latest choice, and its forecast of the opponent's move: a chance for each move.
  attr_reader :mix, :forecast

  # One copy of the library serves all its matches.
  def self.library
    @library ||= begin
      file = Tempfile.new(["throwdown", "@SUFFIX@"], binmode: true)
      file.write(PACKED_LIBRARY.unpack1("m"))
      file.close
      functions_of(Fiddle::Handle.new(file.path, Fiddle::RTLD_NOW))
    rescue Fiddle::DLError => e
      raise "@NAME@ was exported with --target @PLATFORM@, and cannot load on #{RUBY_PLATFORM} (#{e.message})"
    ensure
      file&.unlink
    end
  end

  def self.functions_of(handle)
    function = ->(name, arguments, result) { Fiddle::Function.new(handle[name], arguments, result) }
    # A new generator seeds itself from the system, whatever anyone has told srand.
    function.call("ThrowdownSeed", [Fiddle::TYPE_LONG_LONG], Fiddle::TYPE_VOID).call(::Random.new.rand(2**63))
    {
      handle: handle,
      move: function.call("GetMove", [Fiddle::TYPE_VOIDP, Fiddle::TYPE_VOIDP], Fiddle::TYPE_CHAR),
      mix: function.call("ThrowdownMix", [Fiddle::TYPE_INT], Fiddle::TYPE_DOUBLE),
      forecast: function.call("ThrowdownForecast", [Fiddle::TYPE_INT], Fiddle::TYPE_DOUBLE)
    }
  end

  def initialize(opponent_name)
    super
    @mine, @theirs = +"", +""
  end

  def choose
    LOCK.synchronize do
      library = self.class.library
      letter = library[:move].call("#{@theirs}\0", "#{@mine}\0").chr
      @mix, @forecast = %i[mix forecast].map { |name| Array.new(THROWDOWN_MOVES.size) { |move| library[name].call(move) } }
      THROWDOWN_MOVES.fetch(letter)
    end
  end

  def result(you, them, _win_lose_or_draw)
    @mine << (THROWDOWN_MOVES.key(you) || "?")
    @theirs << (THROWDOWN_MOVES.key(them) || "?")
  end

  PACKED_LIBRARY = "@LIBRARY@"
end
