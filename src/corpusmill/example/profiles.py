"""Invents the profiles: two scores each, and features that depend on them with noise."""

import math
from dataclasses import dataclass
from random import Random

N_PROFILES = 800
STATUSES = ("Single", "In a Relationship", "Married", "Divorced", "Swinger")
CHILDREN = (
    *("Someday", "Undecided", "Proud parent", "I don't want kids"),
    *("Love kids but not for me", "No Answer"),
)
# How common each pair of scores is: social down, promotion across. As in the study that this
# follows, most profiles are either all promotion or hardly any.
_JOINT = (
    (4, 1, 2, 5, 22),
    (11, 2, 1, 2, 3),
    (13, 3, 2, 1, 1),
    (11, 2, 1, 1, 0),
    (9, 2, 1, 0, 0),
)


@dataclass(frozen=True)
class Profile:
    id: str
    social: int
    promotion: int
    # How social and how promotional the page itself is, from 0 to 1: the scores with noise.
    sociable: float
    selling: float
    # The true value of every feature but the two that count words of the whole page.
    features: dict[str, int | bool | str | None]


def invent_profiles(count: int = N_PROFILES, seed: int = 0) -> list[Profile]:
    profiles = [_invent(number, Random(f"{seed}:{number}")) for number in range(1, count + 1)]
    famous = max(profiles, key=lambda each: each.features["friends"] or 0)
    famous.features["friends"] = 90_000_000
    return profiles


def _invent(number: int, random: Random) -> Profile:
    [cell] = random.choices(range(25), [weight for row in _JOINT for weight in row])
    social, promotion = cell // 5 + 1, cell % 5 + 1
    sociable, selling = (
        min(1, max(0, random.gauss((score - 1) / 4, 0.13))) for score in (social, promotion)
    )

    def chance(base: float, if_sociable: float, if_selling: float) -> bool:
        return random.random() < base + if_sociable * sociable + if_selling * selling

    def tries(times: int, *odds: float) -> int:
        return sum(chance(*odds) for _ in range(times))

    def lognormal(mean: float) -> int:
        return int(math.exp(random.gauss(mean, 0.7)))

    has_details, has_blurbs = chance(0.95, 0.05, -0.5), chance(0.7, 0.3, 0.2)
    comments = lognormal(1.5 + 4 * sociable + 2 * selling) if chance(0.96, 0, 0) else None
    children = random.choice(CHILDREN) if has_details and chance(0.6, 0.35, -0.3) else None
    status = random.choices(STATUSES, (5, 1 + 5 * sociable, 2, 1, 0.3 + 2 * selling))[0]
    features: dict[str, int | bool | str | None] = {
        "friends": lognormal(3 + 2.2 * sociable + 4.5 * selling) if chance(0.97, 0, 0) else None,
        "youtube_movies": tries(4, 0.05, 0.2, 0.3) if has_blurbs else 0,
        "personal_details": 1 + bool(children) + tries(8, 0.2, 0.7, -0.15) if has_details else 0,
        "comments": comments,
        "thanks_for_the_add": tries(min(comments or 0, 8), 0.03, 0, 0.5),
        "surveys": tries(3, 0, 0.4, -0.2) if has_blurbs else 0,
        "status": status if has_details else None,
        "children": children,
        "missing_image": chance(0.25, -0.3, -0.2),
        "mp3_player": chance(0.1, 0.25, 0.7),
        "static_url": chance(0.3, 0.3, 0.6),
        "school": chance(0.3, 0.6, -0.3),
        "blurbs": has_blurbs,
        "customized_page": chance(0.15, 0.7, 0.4),
        "network": chance(0.05, 0.05, 0.3),
        "company": chance(0.1, 0.15, 0.1),
        "blogs": chance(0.1, 0.4, 0.4),
    }
    return Profile(f"profile-{number:03}.html", social, promotion, sociable, selling, features)
