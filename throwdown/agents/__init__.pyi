from .agent import Agent as Agent
from .agent import load_agent as load_agent
from .entrant import AgentEntrant as AgentEntrant
from .entrant import AgentPlayer as AgentPlayer
from .policies.player import PolicyPlayer as PolicyPlayer
