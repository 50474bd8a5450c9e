"""Invents titles, descriptions and names whose words cluster by topic, with a long tail, as real ones do."""

from collections.abc import Sequence
from random import Random

_VOCABULARIES = {
    "Comics > Superheroes": "capes villains origins sidekicks crossovers multiverses inking covers reboots vigilantes",
    "Comics > Manga": "mecha shonen samurai translation screentone serials spirits academies rivals tournaments",
    "Comics > Small press": "zines memoirs risographs webcomics lettering anthologies crowdfunding diaries panels",
    "Screen > Animation": "storyboards cartoons voices puppets keyframes rigging backgrounds studios claymation",
    "Screen > Horror": "monsters zombies hauntings prosthetics suspense vampires slashers folklore nightmares",
    "Screen > Science fiction": "starships aliens androids timelines wormholes colonies dystopias clones pilots",
    "Games > Board games": "dice meeples auctions tiles strategy playtesting cards tournaments miniatures rulebooks",
    "Games > Role-playing": "dungeons quests dragons wizards campaigns dice taverns characters maps improvisation",
    "Games > Video games": "consoles speedruns pixels levels arcades controllers bosses engines soundtracks mods",
    "Books > Fantasy": "dragons kingdoms prophecies magic worldbuilding trilogies myths witches swords maps",
    "Books > Crime": "detectives alibis forensics heists suspects clues noir thrillers courtrooms suspense",
    "Books > Poetry": "sonnets verse rhyme haiku metaphors ballads slams translation elegies rhythm",
    "Music > Jazz": "saxophones swing bebop improvisation trumpets standards quartets blues piano rhythm",
    "Music > Folk": "fiddles ballads banjos shanties harmonies reels accordions choruses songwriting guitars",
    "Music > Electronic": "synthesisers techno samples loops basslines remixes turntables sequencers ambience",
    "Science > Space": "planets telescopes rockets galaxies comets orbits astronauts eclipses rovers nebulae",
    "Science > Nature": "whales forests fungi birds reefs insects migration fossils evolution wetlands",
    "Science > Computing": "algorithms databases robots compilers networks encryption sensors chips debugging",
    "Making > Costume": "cosplay armour wigs sewing foam props patterns masks fabrics prosthetics",
    "Making > Crafts": "pottery weaving woodwork printmaking origami embroidery glazes carving dyes bookbinding",
    "Food > Cooking": "dumplings spices noodles sourdough pastry sauces pickles curries barbecue chocolate",
    "Food > Drink": "wines cocktails coffee whisky vineyards brewing tea cider tastings botanicals",
    "Wellbeing > Fitness": "yoga stretching running swimming breathing balance meditation pilates posture sleep",
    "Family > Shows": "puppets pirates magic juggling fairytales clowns bubbles dinosaurs treasure singalongs",
}
TOPICS = tuple(_VOCABULARIES)
_WORDS = [words.split() for words in _VOCABULARIES.values()]
_TITLES = (
    "{a} and {b} with {name}", "The {name} guide to {a}", "{name}: from {a} to {b}", "Inside {name}: {a}",
    "{a} for beginners, the {name} way", "What {name} taught us about {a}", "{name} presents: {a} after {b}",
    "A short history of {a} in {name}",
)  # fmt: skip
_SENTENCES = (
    "Find out how {a} changed the way we think about {b}.", "The team behind {name} shares new work on {a}.",
    "Bring your questions about {a}, {b} and {name}.", "A relaxed introduction to {a}, with examples from {name}.",
    "We compare classic {a} with modern {b}.", "Expect stories of {a}, surprising {b} and a preview of {name}.",
    "Try {a} for yourself, with advice on {b}.", "Why do {a} and {b} matter so much to fans of {name}?",
)  # fmt: skip
_SYLLABLES = [first + vowel + last for first in "bdfghklmnprstvz" for vowel in "aeiou" for last in ("", "l", "n", "r")]


class TextGenerator:
    """Each topic has `cast_size` people and as many invented names, of which a few come up far more often.

    A topic is given by its position in `TOPICS`.
    """

    def __init__(self, random: Random, cast_size: int) -> None:
        self._random = random
        self._names = [[self._name(3) for _ in range(cast_size)] for _ in TOPICS]
        self._people = [[f"{self._name(2)} {self._name(2)}" for _ in range(cast_size)] for _ in TOPICS]

    def title(self, topic: int) -> str:
        title = self._fill(self._random.choice(_TITLES), topic)
        return title[0].upper() + title[1:]

    def description(self, topic: int) -> str:
        """Mostly on the topic; the last sentence strays to another."""
        *own, last = self._random.sample(_SENTENCES, self._random.randint(3, 6))
        stray = self._random.randrange(len(TOPICS))
        return " ".join([*(self._fill(sentence, topic) for sentence in own), self._fill(last, stray)])

    def tags(self, topic: int) -> tuple[str, ...]:
        return tuple(self._random.sample(_WORDS[topic], 2))

    def people(self, topic: int) -> tuple[str, ...]:
        count = self._random.randint(1, 3)
        drawn = [self._skewed_choice(self._people[topic]) for _ in range(count)]
        return tuple(dict.fromkeys(drawn))

    def _fill(self, template: str, topic: int) -> str:
        a, b = self._random.sample(_WORDS[topic], 2)
        return template.format(a=a, b=b, name=self._skewed_choice(self._names[topic]))

    def _skewed_choice(self, choices: Sequence[str]) -> str:
        return choices[int(len(choices) * self._random.random() ** 2)]

    def _name(self, syllables: int) -> str:
        return "".join(self._random.choices(_SYLLABLES, k=syllables)).capitalize()
