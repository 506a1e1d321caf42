# encoding: utf-8
# @HEADING@
#
# The agent is the Python program after __END__. This class starts it, and asks it for each move over a pipe.
class @NAME@ < Player
  LETTERS = { rock: "R", paper: "P", scissors: "S" }.freeze
  SOURCE = File.binread(__FILE__).split(/^__END__\r?\n/, 2).last.freeze
  BOOTSTRAP = "@BOOTSTRAP@".freeze

  # One process serves all its matches, and ends when Ruby does.
  def self.ask(line)
    @python ||= start_python
    @python.puts(line)
    @python.read(1) or raise EOFError
  rescue SystemCallError, IOError => e
    @python = nil
    raise "@NAME@ @NEEDS@ (#{e.message})"
  end

  def self.start_python
    # A new generator seeds itself from the system, whatever anyone has told srand.
    seed = ::Random.new.rand(2**64)
    command = [ENV.fetch("THROWDOWN_PYTHON", "python3"), "-c", BOOTSTRAP, SOURCE.bytesize.to_s, seed.to_s]
    IO.popen(command, "r+b").tap { |python| python.write(SOURCE) }
  end

  def initialize(opponent_name)
    super
    @mine, @theirs = [], []
  end

  def choose
    LETTERS.key(self.class.ask("#{@mine.join}\t#{@theirs.join}"))
  end

  def result(you, them, _win_lose_or_draw)
    @mine << LETTERS.fetch(you, "?")
    @theirs << LETTERS.fetch(them, "?")
  end
end

__END__
@SOURCE@
