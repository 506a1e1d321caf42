"""Tournaments that release 0.1.0 stored, between them holding all its zoo bots, resume with nothing played again."""

import gzip
import shutil
from pathlib import Path

import pytest

from tests.cli.running import throwdown

FIXTURES = Path(__file__).parent / "fixtures"
FIRST_BOTS = (
    "rock paper scissors queue bias-breaker bias-flipper bias-inverter random irrflug mean step-ahead quincy "
    "mrugesh kris abbey majority copycat dynamite-on-draw guesstimater game-theory game-theory-defence equilibrium "
    "lookahead cycle biased no-repeat streaky second-guess ngram markov history-match iocaine ensemble bandit "
    "regret-matching switcher"
)
COMMANDS = {
    "classic": f"{FIRST_BOTS} cycle:moves=RRPS biased:favourite=paper"
    " no-repeat:favourite=s,n=2 generated:drift --rules classic:rounds=2",
    "five": "pacer water-trap equilibrium cycle:moves=DW --rules classic:moves=5,rounds=4",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_resuming_plays_nothing(name, tmp_path):
    log = gzip.decompress((FIXTURES / name / "matches.jsonl.gz").read_bytes())
    (tmp_path / "matches.jsonl").write_bytes(log)
    shutil.copy(FIXTURES / name / "settings.json", tmp_path)
    ran = throwdown(
        "tournament", *COMMANDS[name].split(), "--matches", 1, "--workers", 1, "--out", tmp_path, "--resume"
    )
    assert ran.code == 0, ran.err
    assert (tmp_path / "matches.jsonl").read_bytes() == log
    assert len((tmp_path / "matches.csv").read_text().splitlines()) == 1 + log.count(b"\n")
