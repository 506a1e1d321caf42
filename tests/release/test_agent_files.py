"""Agents keep the identity that stored results know them by."""

import json

import pytest
from safetensors import safe_open

from tests.release import seeded
from throwdown.agents import load_agent
from throwdown.agents.names import SHIPPED


@pytest.mark.parametrize(
    ("rules", "digest"),
    [("classic", "0b1378f0fd0317a91ed55b621a76bfdb"), ("dynamite", "2acf8301fbd9a917ed42fcacc65d3062")],
)
def test_a_released_champion_keeps_its_digest_and_its_successor_needs_version_2(rules, digest):
    assert load_agent(seeded.champion(rules)).digest() == digest
    shipped = SHIPPED / f"{rules}.safetensors"
    assert load_agent(shipped).to_bytes() == shipped.read_bytes()
    with safe_open(shipped, "numpy") as file:
        assert json.loads(file.metadata()["throwdown"])["version"] == 2
