from .from_config import train as train
