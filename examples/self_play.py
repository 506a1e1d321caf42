"""Recurrent self-play in one file, in CleanRL's manner: PPO with a GRU, against generated bots and its own snapshots.

    python examples/self_play.py --out agent.safetensors

It ends by scoring the saved agent, and the same network before training, against bots that neither has met.
"""

import argparse
import copy
from collections import deque
from itertools import pairwise

import gymnasium
import torch
from torch import nn
from torch.distributions import Categorical

from throwdown.agents import PolicyPlayer
from throwdown.tournament import evaluate
from throwdown.training import save_agent
from throwdown.training.networks import Output

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
parser.add_argument("--out", default="self-play.safetensors", help="the agent file to write")
parser.add_argument("--rules", default="classic:rounds=100", help="a rule set, a bundled game or a game file")
parser.add_argument("--opponents", default="generated", help="who it trains against, besides its snapshots")
parser.add_argument("--held-out", default="fcc", help="the bots that it is scored against at the end")
parser.add_argument("--seed", type=int, default=1, help="the seed of the weights, the moves and the matches")
parser.add_argument("--total-timesteps", type=int, default=1_000_000, help="rounds to train for")
parser.add_argument("--num-envs", type=int, default=128, help="matches at once")
parser.add_argument("--num-steps", type=int, default=32, help="rounds of each match in a rollout")
parser.add_argument("--hidden", type=int, default=64, help="the GRU's width")
parser.add_argument("--learning-rate", type=float, default=5e-3, help="Adam's first step size; it falls to zero")
parser.add_argument("--gamma", type=float, default=0.5, help="the discount; a move pays mostly in its own round")
parser.add_argument("--gae-lambda", type=float, default=0.8, help="how far advantages look ahead")
parser.add_argument("--update-epochs", type=int, default=1, help="passes over a rollout")
parser.add_argument("--num-minibatches", type=int, default=2, help="groups of matches in a pass")
parser.add_argument("--clip-coef", type=float, default=0.2, help="how far one rollout may move the policy")
parser.add_argument("--ent-coef", type=float, default=0.01, help="the weight of the entropy bonus")
parser.add_argument("--vf-coef", type=float, default=0.5, help="the weight of the value loss")
parser.add_argument("--snapshot-share", type=float, default=0.3, help="the share of matches against snapshots")
parser.add_argument("--snapshot-every", type=int, default=50, help="rollouts between snapshots")
parser.add_argument("--snapshots-kept", type=int, default=4, help="a new snapshot replaces the oldest of this many")


class Network(nn.Module):
    """On Throwdown's interface, so that it can be an opponent and be saved as an agent."""

    def __init__(self, features, moves, hidden=64):
        super().__init__()
        self.gru = nn.GRU(features, hidden)
        self.actor, self.critic = nn.Linear(hidden, moves), nn.Linear(hidden, 1)

    def initial_state(self, matches):
        return torch.zeros(matches, self.gru.hidden_size)

    def forward(self, features, state):
        hidden, state = self.gru(features, state[None])
        return Output(self.actor(hidden), self.critic(hidden)[..., 0]), state[0]


def act(network, obs, state, starts, masks):
    """The policy and the value over (rounds, matches), with the state wiped wherever a match starts."""
    cuts = [0, *(starts[1:].any(1).nonzero()[:, 0] + 1).tolist(), len(obs)]
    outputs = []
    for first, last in pairwise(cuts):
        output, state = network(obs[first:last], state * ~starts[first, :, None])
        outputs.append(output)
    logits, value = torch.cat([each.policy for each in outputs]), torch.cat([each.value for each in outputs])
    return Categorical(logits=logits.masked_fill(~masks, -1e4), validate_args=False), value, state


def train(network, envs, args):
    optimizer = torch.optim.Adam(network.parameters(), args.learning_rate, eps=1e-5)
    snapshots = deque(maxlen=args.snapshots_kept)
    shape = args.num_steps, args.num_envs
    obs = torch.zeros(*shape, *envs.single_observation_space.shape)
    masks = torch.zeros(*shape, envs.single_action_space.n, dtype=torch.bool)
    actions, starts = torch.zeros(shape, dtype=torch.long), torch.zeros(shape, dtype=torch.bool)
    logprobs, rewards, values, advantages = torch.zeros(4, *shape)

    next_obs, infos = envs.reset(seed=args.seed)
    next_start, state = torch.ones(args.num_envs, dtype=torch.bool), network.initial_state(args.num_envs)
    iterations = args.total_timesteps // (args.num_steps * args.num_envs)
    for iteration in range(iterations):
        optimizer.param_groups[0]["lr"] = args.learning_rate * (1 - iteration / iterations)

        # Self-play: each snapshot plays all of its matches in one call a step.
        if iteration % args.snapshot_every == 0:
            snapshots.append(PolicyPlayer(copy.deepcopy(network), name=f"snapshot {iteration}"))
            selves = dict.fromkeys(snapshots, args.snapshot_share / len(snapshots))
            envs.unwrapped.set_opponents({args.opponents: 1 - args.snapshot_share} | selves)
            print(f"step {iteration * rewards.numel():>9,}: {rewards.mean():+.3f} a round")

        # The rollout.
        first_state = state
        with torch.no_grad():
            for step in range(args.num_steps):
                obs[step], masks[step] = torch.as_tensor(next_obs), torch.as_tensor(infos["action_mask"])
                starts[step] = next_start
                policy, value, state = act(network, obs[step, None], state, starts[step, None], masks[step, None])
                action = policy.sample()
                actions[step], logprobs[step], values[step] = action[0], policy.log_prob(action)[0], value[0]
                next_obs, reward, terminated, truncated, infos = envs.step(actions[step].numpy())
                rewards[step], next_start = torch.as_tensor(reward), torch.as_tensor(terminated | truncated)

            # Generalised advantage estimation.
            next_value = act(network, torch.as_tensor(next_obs)[None], state, next_start[None], masks[-1:])[1][0]
            goes_on, advantage = ~next_start, 0
            for step in reversed(range(args.num_steps)):
                delta = rewards[step] + args.gamma * next_value * goes_on - values[step]
                advantages[step] = advantage = delta + args.gamma * args.gae_lambda * goes_on * advantage
                next_value, goes_on = values[step], ~starts[step]
            returns = advantages + values

        # The update, on whole sequences.
        for _ in range(args.update_epochs):
            for rows in torch.randperm(args.num_envs).chunk(args.num_minibatches):
                policy, value, _ = act(network, obs[:, rows], first_state[rows], starts[:, rows], masks[:, rows])
                ratio = (policy.log_prob(actions[:, rows]) - logprobs[:, rows]).exp()
                advantage = (advantages[:, rows] - advantages.mean()) / (advantages.std() + 1e-8)
                clipped = ratio.clamp(1 - args.clip_coef, 1 + args.clip_coef)
                policy_loss = -torch.min(ratio * advantage, clipped * advantage).mean()
                value_loss = 0.5 * (value - returns[:, rows]).square().mean()
                loss = policy_loss - args.ent_coef * policy.entropy().mean() + args.vf_coef * value_loss
                optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                optimizer.step()


def main(argv=None):
    args = parser.parse_args(argv)
    torch.manual_seed(args.seed)
    torch.set_num_threads(1)
    envs = gymnasium.make_vec(
        "throwdown.envs:throwdown/Match-v0",
        args.num_envs,
        opponents=args.opponents,
        rules=args.rules,
        autoreset_mode=gymnasium.vector.AutoresetMode.SAME_STEP,
    )
    network = Network(envs.single_observation_space.shape[0], int(envs.single_action_space.n), args.hidden)
    untrained = PolicyPlayer(copy.deepcopy(network))
    train(network, envs, args)
    envs.close()
    agent = save_agent(network, args.out, args.rules)

    players = {"trained": agent, "untrained": untrained}
    results = evaluate(players, args.held_out, args.rules, matches=20, seed=args.seed, exploitability=False)
    for result in results:
        print(f"{result.player} against {args.held_out}: {result.population_return}")
    return results


if __name__ == "__main__":
    main()
