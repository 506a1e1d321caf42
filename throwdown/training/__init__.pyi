from .sb3.saving import save_agent as save_agent
from .sb3.self_play import SelfPlay as SelfPlay
