from .agent import Agent as Agent
from .agent import load_agent as load_agent
from .entrant import AgentPlayer as AgentPlayer
from .policies.player import PolicyPlayer as PolicyPlayer
