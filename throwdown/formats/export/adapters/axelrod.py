"""The Axelrod library's format."""

import axelrod

from throwdown.formats.export.adapters.agent_match import AgentMatch, secret_seed, to_cooperate


class ExportedStrategy(axelrod.Player):
    name = __qualname__
    classifier = {  # noqa: RUF012
        "memory_depth": float("inf"),
        "stochastic": True,
        "long_run_time": False,
        "inspects_source": False,
        "manipulates_source": False,
        "manipulates_state": False,
    }

    def __init__(self) -> None:
        super().__init__()
        self.actions = [axelrod.Action.C, axelrod.Action.D][:: -1 if to_cooperate() else 1]
        self.agent_match: AgentMatch | None = None

    def strategy(self, opponent: axelrod.Player) -> axelrod.Action:
        if self.agent_match is None:
            # The library's referee sets a seed, but a caller who steps players by hand need not.
            self.agent_match = AgentMatch(self._seed if hasattr(self, "_seed") else secret_seed())
        told = len(self.agent_match.history)
        for mine, theirs in zip(self.history[told:], opponent.history[told:]):  # noqa: B905 (Python 3.7)
            self.agent_match.tell(self.actions.index(mine), self.actions.index(theirs))
        return self.actions[self.agent_match.choose()]
