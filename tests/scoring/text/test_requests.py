import pytest
from builders import activity, programme, showing

from daywise import Guide
from daywise.programme import Attendee, Crowd, find_activity
from daywise.scoring import Evidence, Ranker, read_interests

TALKS = {
    "pg": ("PostgreSQL databases", "Indexes."),
    "my": ("MySQL databases", "Replicas."),
    "rust": ("Rust for beginners", "Write to the host on Mastodon: @host@example.org"),
    "ml": ("Machine learning", "What machine learning is."),
    "iot": ("The Internet of Things", "Sensors."),
    "sky": ("No Man's Sky", "A game. Buy tickets at the Wine Tasting Cellar."),
    "wine": ("Wines of Łódź", "A glass each."),
    "win": ("How to win", "Taking part counts, for every participant."),
    "ski": ("Skiing", "On snow."),
    "party": ("Parties", "Dancing."),
    "k8s": ("Kubernetes", "Clusters."),
}
EVENT = programme(
    *(
        activity(id, showing("10:00-11:00", "Wine Tasting Cellar"), title=title, description=text)
        for id, (title, text) in TALKS.items()
    )
)


def scores(event, **who):
    found = Ranker(Evidence(Crowd.of(event))).score([Attendee.of(event, **who)])[0]
    return dict(zip(event.ids, found, strict=True))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("first aid", "first aid"),
        ("jazz, baking and Rust talks", "jazz; baking; Rust"),
        ("It's my first time here. I'm a senior developer getting into Rust!", "Rust"),
        ("Ann is a manager at a bank in Leeds. She works on Kubernetes and enjoys skiing.", "Kubernetes; skiing"),
        ("I'd like something about machine learning", "machine learning"),
        ("tools for teaching children", "tools for teaching children"),
        ("Internet of Things", "Internet of Things"),
        ("This is my first time", ""),
        ("I'm on my first cruise and we love skiing", "skiing"),
        ("Je m'intéresse à la musique et à la sécurité", "musique; sécurité"),
        ("Ich interessiere mich für Bildung und Musik, aber keine KI", "Bildung; Musik; not KI"),
        ("No me gusta el fútbol", "not fútbol"),
        ("databases but not MySQL", "databases; not MySQL"),
        ("anything but Rust", "not Rust"),
        ("I don’t care about AI, wine or skiing", "not AI; not wine; not skiing"),
        ("no AI, Rust", "not AI; Rust"),
        ("I love Rust but I hate Java", "Rust; not Java"),
        ("Skiing is not for me", "not Skiing"),
        ("Rust ohne Kubernetes", "Rust; not Kubernetes"),
        ("I have no experience with Rust", "Rust"),
        ("not only Rust but also skiing", "Rust; skiing"),
        ("I work on Rust, hate MySQL", "Rust; not MySQL"),
        ("Hate MySQL. Keen on Rust", "not MySQL; Rust"),
        ("privacy and hate speech, hate crime", "privacy; hate speech; hate crime"),
        ("hate speech, no-code, original sin", "hate speech; no-code; original sin"),
        ("No Man's Sky", "No Man's Sky"),
    ],
)
def test_a_request_is_read_for_its_subjects(typed, expected):
    def subjects(*texts):
        return [finding.subject.interest for finding in read_interests(EVENT, texts).findings]

    assert "; ".join(subjects(typed)) == expected
    assert subjects(*subjects(typed)) == subjects(typed), "the app stores each subject as an interest"


@pytest.mark.parametrize(
    ("interest", "expected"),
    [("wine", "wine"), ("ski", "ski"), ("party", "party"), ("lodz", "wine"), ("mastodon", ""), ("cellar", "")],
)
def test_lookalikes_contact_details_and_rooms_do_not_match(interest, expected):
    assert [id for id, score in scores(EVENT, interests=[interest]).items() if score > 0.05] == expected.split()


@pytest.mark.parametrize("interests", [["databases without MySQL"], ["databases", "no MySQL"]])
def test_an_exclusion_rules_out(interests):
    found = scores(EVENT, interests=interests)
    assert found["my"] == 0
    assert found["pg"] > 0.5


def test_an_exclusion_does_not_undo_a_pick():
    assert scores(EVENT, interests=["no MySQL"], like=["my"])["my"] == 1


def test_a_typo_gets_a_suggestion_and_a_real_word_does_not():
    typo, word = read_interests(EVENT, ["no kuberentes", "rest"]).findings
    assert typo.suggestion.interest == "not Kubernetes"
    assert (word.suggestion, word.match) == (None, "none")


def test_a_title_is_found_as_it_is_typed():
    assert find_activity(EVENT, "lodz").id == "wine"
    assert find_activity(EVENT, "Man’s Sky").id == "sky"


def test_a_track_beats_a_passing_mention():
    def talk(id, track, text):
        return activity(id, showing("10:00-11:00"), categories=(track,), description=text)

    legal = [talk(f"law{k}", "Legal", "Choosing a license.") for k in range(5)]
    others = [talk(f"db{k}", "Storage", "A fast store.") for k in range(9)]
    found = scores(programme(talk("aside", "Storage", "MIT license."), *legal, *others), interests=["licensing"])
    assert found["aside"] < 0.8 * found["law0"]


def test_words_are_stemmed_in_the_language_of_the_programme():
    texts = {"houses": "Wir sprechen über die Geschichte von alten Häusern", "cats": "Das ist nicht nur für die Katzen"}
    event = programme(*(activity(id, showing("10:00-11:00"), description=text) for id, text in texts.items()))
    found = scores(event, interests=["Haus"])
    assert found["houses"] > 0.15 > found["cats"]


def test_a_name_is_not_a_taste():
    stages = {
        "North": ["Ottoline John", "Zarquon", "Vexmoor"],
        "South": ["John Quillfeather", "Brambleworth", "Kessandra Vool"],
        "West": ["Drumlin Six", "Yarrowby", "Plinth b2b Ottoline John"],
    }
    acts = [activity(name, showing("10:00-11:00", stage)) for stage, names in stages.items() for name in names]
    event = programme(*acts)
    found = scores(event, like=["Ottoline John"])
    assert found["John Quillfeather"] == pytest.approx(found["Brambleworth"], rel=0.1)
    assert found["Zarquon"] > found["John Quillfeather"]
    assert found["Plinth b2b Ottoline John"] > found["Yarrowby"]
    assert [note.kind for note in read_interests(event, []).notes] == ["only-names"]
    assert not read_interests(EVENT, []).notes


def test_each_subject_of_a_sentence_gets_its_share_of_the_day_and_is_named_as_the_reason():
    hours = [f"{hour}:00-{hour}:50" for hour in range(8, 11)]
    names = ["Rust", "Rust macros", "Rust traits"]
    talks = [activity(name, showing(when)) for name, when in zip(names, hours, strict=True)]
    outing = activity("Outing", showing("8:00-8:20"), description="Skiing, more skiing and yet more skiing.")
    others = [activity(name, showing("15:00-16:00")) for name in ("Opera", "Chess", "Pottery", "Bees")]
    event = programme(*talks, outing, *others)
    plan = Guide(event).plan(Attendee.of(event, interests=["I work on Rust and I really enjoy skiing"]))
    assert [str(visit.reason) for visit in plan.visits] == ["matches 'skiing'", "matches 'Rust'", "matches 'Rust'"]


def test_a_word_that_the_whole_programme_uses_is_a_subject_only_if_there_is_no_other():
    titles = [*(f"Zorbix news {number}" for number in range(30)), "Packaging", "Packaging workshop"]
    event = programme(*(activity(title, showing("10:00-11:00")) for title in titles))

    def subjects(typed):
        return [finding.subject.text for finding in read_interests(event, [typed]).findings]

    assert subjects("I'm new to Zorbix and want to learn packaging") == ["packaging"]
    assert subjects("I'm new to Zorbix") == ["Zorbix"]
