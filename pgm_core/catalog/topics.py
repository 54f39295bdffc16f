"""A message has a topic, and the topic makes some words likely. But words also come in company.

Whoever writes "goal" tends to write "match" as well, whatever the topic. Naive Bayes takes the two for
independent witnesses, and becomes too sure.
"""

import itertools
import math

from pgm_core.models.network import Definition, Network

TOPIC = "Topic"
TOPICS = {"sport": 0.4, "cooking": 0.3, "travel": 0.3}

# For each word: its chance under each topic, and its companions. A companion has a pull under each topic: its
# presence adds half of that to the word's log-odds, and its absence takes half away.
WORDS: dict[str, tuple[list[float], dict[str, list[float]]]] = {
    "match": ([0.7, 0.25, 0.25], {}),
    "goal": ([0.55, 0.35, 0.35], {"match": [3, 3, 3]}),
    "team": ([0.55, 0.35, 0.35], {"match": [2, 2, 2], "goal": [2, 2, 2]}),
    "recipe": ([0.25, 0.7, 0.25], {}),
    "oven": ([0.35, 0.55, 0.35], {"recipe": [3, 3, 3]}),
    "bake": ([0.35, 0.55, 0.35], {"recipe": [2, 2, 2], "oven": [2, 2, 2]}),
    "flight": ([0.25, 0.25, 0.7], {}),
    "hotel": ([0.25, 0.25, 0.7], {"flight": [2, 2, 2]}),
    # Two words with two meanings. Their company depends on the topic, which no tree over the words captures.
    "ticket": ([0.65, 0.1, 0.6], {"match": [3, 0, -2], "flight": [-2, 0, 3]}),
    "book": ([0.1, 0.65, 0.6], {"recipe": [0, 3, -2], "hotel": [0, -2, 3]}),
}


def topics_network() -> Network:
    """A topic with three states, and ten words that each occur or do not."""
    definitions: dict[str, Definition] = {TOPIC: (list(TOPICS), [], list(TOPICS.values()))}
    for word, (chances, companions) in WORDS.items():
        of_yes = [
            _shifted(chance, sum(shifts))
            for topic, chance in enumerate(chances)
            for shifts in itertools.product(*([-pull[topic] / 2, pull[topic] / 2] for pull in companions.values()))
        ]
        definitions[word] = (["no", "yes"], [TOPIC, *companions], [[1 - chance, chance] for chance in of_yes])
    return Network.from_tables(definitions)


def _shifted(chance: float, shift: float) -> float:
    """The chance whose log-odds are higher by `shift`. Links name a truth by its tables, to the last digit."""
    lean = 2 * (chance - 0.5)
    log_odds = math.log1p(lean) - math.log1p(-lean) if 0.3 <= chance <= 0.65 else math.log(chance / (1 - chance))
    return 1 / (1 + math.exp(-(log_odds + shift)))
