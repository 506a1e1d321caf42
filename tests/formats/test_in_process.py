import os

from tests.formats.bots import fault_of, load, moves_of, write
from throwdown.game import Rules
from throwdown.tournament.play.match import run_match


def test_an_entry_runs_in_this_process_only_when_asked(tmp_path):
    path = write(tmp_path, {"bot.py": f"import os\ndef player(prev): return 'RP'[os.getpid() == {os.getpid()}]"})
    assert (moves_of(load(path, in_process=True)), moves_of(load(path))) == ("PPPP", "RRRR")


def test_tracebacks_and_so_breakpoints_are_in_the_original_file(tmp_path):
    path = write(tmp_path, {"bot.py": "def player(prev):\n    1 / 0"})
    assert f'File "{path}", line 2' in fault_of(load(path, in_process=True))


def test_random_entries_play_just_as_they_do_in_isolation(tmp_path):
    files = {
        "a.py": "import random, numpy as np\ndef player(prev): return random.choice('RPS'[np.random.randint(2) :])",
        "b.py": """
            import random, throwdown
            class B(throwdown.Player):
                def choose(self): return (self.match.rng.randrange(3) + random.randrange(2)) % 3
        """,
    }
    write(tmp_path, files)
    isolated, direct = (
        run_match(*(load(tmp_path / name, in_process=flag) for name in files), Rules(rounds=50), 3)
        for flag in (False, True)
    )
    assert isolated == direct
    assert isolated.rounds == 50
