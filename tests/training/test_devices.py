"""What other devices need, with stand-ins on the CPU that behave as torch's source does there."""

import torch
from torch import nn

from tests.training.awkward_networks import Stateless
from tests.training.tiny import tiny
from throwdown.envs import make_vec_env
from throwdown.training.config.schema import NetworkConfig
from throwdown.training.ppo import SequencePPO
from throwdown.training.run.trainer import Trainer


def test_an_update_needs_no_foreach_kernels(monkeypatch):
    """As on `mps`, where torch raises if it is told to use them."""
    for check in ("_has_foreach_support", "_device_has_foreach_support"):
        monkeypatch.setattr(torch.nn.utils.clip_grad, check, lambda *_: False)
    assert SequencePPO(make_vec_env(2, "rock"), seed=1).learn(32)._n_updates == 1


class CudnnGru(nn.GRU):
    def forward(self, inputs):
        outputs, state = super().forward(inputs)
        if outputs.requires_grad and not self.training:
            outputs.register_hook(self.refuse)
        return outputs, state

    def refuse(self, _):
        raise RuntimeError("cudnn RNN backward can only be called in training mode")


class WithDropout(Stateless):
    def __init__(self, features, moves):
        super().__init__(features, moves)
        self.embed = CudnnGru(features, 8, num_layers=2, dropout=0.5)

    def forward(self, features, state):
        return self.output(self.embed(features)[0]), state


def test_an_rnn_with_dropout_gives_gradients_under_cudnn_and_drops_nothing():
    model = SequencePPO(make_vec_env(2, "rock"), NetworkConfig(factory=WithDropout), seed=1).learn(32)
    first, second = (model.policy.network.run(torch.ones(3, 2, 19), torch.zeros(2, 0))[0] for _ in range(2))
    assert torch.equal(first.policy, second.policy)


def test_a_devices_generator_is_seeded_by_the_step_so_that_a_resumed_run_draws_the_same(monkeypatch):
    trainer, generator, draws = Trainer(tiny(base="sb3-recurrent")), torch.Generator(), []
    monkeypatch.setattr(torch.cuda, "manual_seed_all", generator.manual_seed)
    trainer.model.device = torch.device("cuda")
    for trainer.model.num_timesteps in (256, 512, 256):
        trainer._prepare_rollout()
        draws.append(torch.rand(1, generator=generator))
    assert draws[0] == draws[2] != draws[1]
