"""What the invented profiles say."""

NAMES = ("Pixel", "Moth", "Café Noir", "Comet", "Juniper", "Static", "Crème", "Orbit", "Fable")
THINGS = ("pizza", "skating", "old films", "the beach", "road trips", "coffee", "comics", "rain")
PLACES = ("the Attic", "Pier Nine", "the Basement", "Café Étoile", "the Old Mill", "Garage 7")

CHATTY = (
    "I'm crazy about {thing} and my friends know it.",
    "I spend every weekend at {place} with my sister.",
    "Message me if you like {thing}!",
    "My best friend says I talk too much, and she is right.",
    "I’m the one who laughs first, lol.",
    "Honestly I could not live without {thing}.",
)
SELLING = (
    "We play {place} on Friday, tickets $5 at the door.",
    "Our new album about {thing} is out now!",
    "For booking and merch, visit our store.",
    "He writes the songs, she runs the label, and we tour all summer.",
    "Download the single for free & tell everyone.",
)
PLAIN = (
    "Mostly here for {thing}.",
    "Not much to say yet.",
    "Often found near {place}.",
    "Still working on this page.",
    "Interests include {thing}, among other things.",
)
FRIENDLY_COMMENTS = (
    "miss you!! call me about {thing}",
    "last night at {place} was so fun",
    "happy birthday, love ya",
    "haha I knew you would like {thing}",
)
PASSING_COMMENTS = ("nice page", "great set at {place}", "hello from {place}", "keep it up")
THANKS = (
    "Thanks for the add!",
    "thanks for the\n  add",
    "THANKS FOR THE <b>ADD</b>",
    "thanks&nbsp;for the add :)",
)
DETAILS = {
    "Here for": "Friends",
    "Hometown": "Riverside",
    "Body type": "Average",
    "Zodiac Sign": "Libra",
    "Smoke / Drink": "No / Yes",
    "Education": "Some college",
    "Occupation": "Student",
    "Income": "Less than $30,000",
}
QUESTIONS = (
    "Favourite food?",
    "Biggest fear?",
    "Last thing bought?",
    "Best memory?",
    "Guilty pleasure?",
)
