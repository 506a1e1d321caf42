"""What runs inside an entry's process: for each language, a small host that loads the entry and calls it.

A host exchanges lines with the referee over descriptors 3 (in) and 4 (out), which prints cannot reach:

| Referee                                        | Host                                                       |
|------------------------------------------------|------------------------------------------------------------|
| the seat's seed, its setup as JSON, and opponent | `ready` once the entry is loaded; by a tab, what it plays |
| `go`                                           | a letter, `-` for a pass, or `?` and an invalid answer     |
| `RP`: the entry's last move, then the other's  | the next move                                              |
| `RP.`: the last round, to formats that hear it | an empty line                                              |
| `who`, to formats that can say                 | `key=value` pairs, by tabs                                 |

For a `player` entry under `--python`, a tab and the scores follow each round.
In place of any answer a host can send `!` and an error, with carriage returns for its newlines.

Under `--python` the modules here run in an interpreter that has no Throwdown. All but `seated.py` therefore keep to
Python 3.7, to the standard library, to each other and to `game/moves.py`.
"""

FROM_REFEREE, TO_REFEREE = 3, 4
