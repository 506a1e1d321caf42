"""Seeds: one from the user or the system, and the rest derived from it."""

import hashlib
import secrets

# JSON readers hold whole numbers exactly up to 53 bits.
SEED_BITS = 53


def seed_or_random(seed: int | None) -> int:
    return secrets.randbits(SEED_BITS) if seed is None else seed


def derive_seed(seed: int, *labels: str | int) -> int:
    """A one-way hash, so that a derived seed gives away neither its parent nor its siblings."""
    digest = hashlib.blake2b("\0".join(map(str, (seed, *labels))).encode(errors="replace"), digest_size=8)
    return int.from_bytes(digest.digest()) >> (64 - SEED_BITS)
