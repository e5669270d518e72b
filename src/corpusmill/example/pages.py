"""Writes an invented profile as the tag soup of its period."""

import html
import re
from dataclasses import dataclass
from random import Random
from typing import Any

from corpusmill.example import phrases
from corpusmill.example.profiles import Profile

_STYLE = "<style>body{background:#000} .me{color:#f0f} /* my layout */</style>"
_MOVIE = '<embed src="http://www.youtube.com/v/x{0}" width=425>'
_MOVIES = (
    _MOVIE,
    f'<object><param name=movie value="http://www.youtube.com/v/x{{0}}">{_MOVIE}</object>',
    '<object data="http://www.youtube.com/v/x{0}"></object>',
)
_PRONOUNS = {"first_person": {"i", "i'm", "me", "my"}, "other_person": {"we", "our", "he", "she"}}


@dataclass(frozen=True)
class Page:
    content: bytes
    # The true value of all 19 features.
    features: dict[str, int | bool | str | None]


def write_page(profile: Profile) -> Page:
    random = Random(profile.id)
    body = _Writer(profile, random).body()
    # Counted by other means than the pipeline's, so that each checks the other.
    visible = html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", body))
    words = re.findall(r"[\w']+", visible.lower().replace("’", "'"))
    pronouns = {name: sum(word in own for word in words) for name, own in _PRONOUNS.items()}
    encoding = "windows-1252" if random.random() < 0.2 else "utf-8"
    charset = f'<meta http-equiv="Content-Type" content="text/html; charset={encoding}">'
    head = f"<head>{charset}<title>Profile</title><style>td{{font-size:8pt}}</style></head>"
    page = f"<HTML>{head}\n<BODY bgcolor=#e5e5e5>\n{body}\n</BODY></HTML>"
    return Page(page.encode(encoding), profile.features | pronouns)


class _Writer:
    def __init__(self, profile: Profile, random: Random) -> None:
        self.profile, self.random = profile, random
        self.has: dict[str, Any] = profile.features
        self.name = f"{random.choice(phrases.NAMES)} {random.randrange(100)}"

    def body(self) -> str:
        has, number = self.has, self.random.randrange(10**6, 10**8)
        address = f"user_{number}" if has["static_url"] else str(number)
        picture = "no_pic.gif" if has["missing_image"] else f"{number}_m.jpg"
        boxes = {"school": "School", "network": "Networking", "company": "Company"}
        left = [
            f'<span class=nametext>{self.name}</span><br><img src="images/{picture}">',
            f"<table class=userProfileURL><tr><td>URL:<br>http://www.myspace.com/{address}</table>",
            '<embed name="mp3player" src="player.swf">' * has["mp3_player"],
            self.details(),
            *(
                f"<table class=userProfile{box}><tr><td>{self.fill('{place}')}</table>"
                for feature, box in boxes.items()
                if has[feature]
            ),
        ]
        right = [self.blog(), self.blurbs(), self.friends(), self.comments()]
        cells = ("\n".join(filter(None, side)) for side in (left, right))
        return "<table width=800><tr><td valign=top>{}\n<td valign=top>{}</table>".format(*cells)

    def fill(self, *sentences: str) -> str:
        choose = self.random.choice
        return choose(sentences).format(thing=choose(phrases.THINGS), place=choose(phrases.PLACES))

    def details(self) -> str:
        if not self.has["personal_details"]:
            return ""
        rows = {key.title(): self.has[key] for key in ("status", "children") if self.has[key]}
        more = self.has["personal_details"] - len(rows)
        rows |= dict(self.random.sample(list(phrases.DETAILS.items()), more))
        cells = "".join(f"<tr><td><span>{key}:</span><td>{value}\n" for key, value in rows.items())
        return f"<table class=userProfileDetail>{cells}</table>"

    def blog(self) -> str:
        entry = f'<tr><td>{self.fill("On {thing}")} (<a href="blog?blogID=7">view more</a>)'
        heading = f'{self.name}\'s Latest Blog Entry [<a href="blog?subscribe">Subscribe</a>]'
        return f"<table class=latestBlogEntry><tr><td>{heading}{entry * self.has['blogs']}</table>"

    def blurbs(self) -> str:
        pieces = [_STYLE] * self.has["customized_page"]
        if self.has["blurbs"]:
            voices = (phrases.CHATTY, phrases.SELLING, phrases.PLAIN)
            odds = (0.1 + self.profile.sociable, 0.05 + self.profile.selling, 0.5)
            chosen = self.random.choices(voices, odds, k=self.random.randint(2, 9))
            pieces += [f"<p><font face=Arial>{self.fill(*voice)}" for voice in chosen]
            pieces += [
                self.random.choice(_MOVIES).format(n) for n in range(self.has["youtube_movies"])
            ]
            pieces += [self.survey() for _ in range(self.has["surveys"])]
        return (
            f"<table class=blurbs><tr><td><span class=orangetext15>{self.name}'s Blurbs</span>"
            f"<tr><td><span class=orangetext15>About me:</span><br>{' '.join(pieces)}</table>"
        )

    def survey(self) -> str:
        asked = self.random.sample(phrases.QUESTIONS, self.random.randint(3, 5))
        rows = "".join(f"<tr><td>{question}<td>{self.fill('{thing}')}" for question in asked)
        return f"<table border=1>{rows}</table>"

    def friends(self) -> str:
        if self.has["friends"] is None:
            return ""
        count = format(self.has["friends"], self.random.choice(("", ",")))
        faces = "".join(
            f'<img src="{self.random.choice(("no_pic.gif", "s.jpg"))}">' for _ in range(4)
        )
        return (
            f"<table class=friendSpace><tr><td>{self.name} has <span class=redbtext>{count}</span> "
            f"friends.<tr><td>{faces}</table>"
        )

    def comments(self) -> str:
        if self.has["comments"] is None:
            return ""
        shown, thanks = min(self.has["comments"], 8), self.has["thanks_for_the_add"]
        voices = (phrases.FRIENDLY_COMMENTS, phrases.PASSING_COMMENTS)
        others = self.random.choices(voices, (0.1 + self.profile.sociable, 0.5), k=shown - thanks)
        said = [self.fill(*voice) for voice in [phrases.THANKS] * thanks + others]
        self.random.shuffle(said)
        rows = "".join(f"<tr><td>{self.random.choice(phrases.NAMES)}<td>{each}\n" for each in said)
        return (
            f"<table class=friendsComments><tr><td colspan=2><b>Displaying "
            f"<span class=redtext>{shown}</span> of "
            f"<span class=redtext>{self.has['comments']}</span> comments</b>{rows}</table>"
        )
