"""Says why: of the statements that are true of an activity, the one whose signal did most for its score."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from daywise.scoring.algebra import Floats32, Positions
from daywise.scoring.model import MOST_FRIENDS, Model, Verdict

FEWEST = 3
"""No reason speaks of fewer other people than this, so that none gives away one person's picks."""
LEAST_LIKENESS, LEAST_LIFT = 0.08, 1.5
LONGEST_TITLE = 48
NOTHING, POPULAR, FRIENDS, TASTE, LIKE, SPEAKER, BLOCK, CO_PICKED, EARLIER = range(9)
_WORDS = (
    "something different",
    "popular with other attendees",
    "picked by several of your friends",
    "in line with your picks as a whole",
    "like {}, which you picked",
    "same speaker as {}, which you picked",
    "in the same block as {}, which you picked",
    "popular with people who picked {}",
    "like {}, which you picked at an earlier edition",
)


class Reasons:
    def __init__(self, model: Model) -> None:
        self._model = model

    def __call__(self, verdict: Verdict, who: Positions, targets: Positions) -> list[str]:
        """A reason for each pair of a row of the verdict and an activity."""
        model, appeal = self._model, self._model.appeal
        if not len(who):
            return []
        in_crowd = np.zeros(verdict.probabilities.shape, bool)
        in_crowd[verdict.own] = True
        own = in_crowd[who, targets].astype(np.float32)
        # The log-odds behind each kind of reason, or 0 where it would not be true.
        strengths, about = np.zeros((len(_WORDS), len(who)), np.float32), np.zeros_like(who)
        strengths[NOTHING] = 0.1
        popular = appeal.totals[targets] - own >= FEWEST
        strengths[POPULAR] = popular * model.weights.appeal["popularity"] * appeal.popularity(targets)
        if verdict.friends is not None:
            friends = verdict.friends[who, targets]
            # Of someone with just that many friends, it would name them all.
            vague = np.array([len(set(ids)) > FEWEST for ids in verdict.profiles.friends])[who] & (friends >= FEWEST)
            strengths[FRIENDS] = vague * model.weights.priors["friend"] * friends.clip(max=MOST_FRIENDS)
        if verdict.history is not None:
            strengths[EARLIER] = verdict.history[who, targets]
        if verdict.personal is not None and verdict.likeness is not None:
            personal = verdict.personal[who, targets]
            alike = verdict.likeness_weight[who] * verdict.likeness[who, targets]
            about = self._from_picks(
                strengths, model.telling(verdict.profiles.wanted), who, targets, personal, alike, own
            )

        kinds = strengths.argmax(0)
        found: list[str] = model.catalogue.part(Reasons, self._phrases)[kinds, about].tolist()
        for k in np.flatnonzero(kinds == EARLIER):
            found[k] = _WORDS[EARLIER].format(
                _name(model.history.nearest(verdict.profiles.ids[who[k]], targets[k]).title)
            )
        for k in np.flatnonzero(np.isin(who, list(verdict.by_interest))):
            matches, otherwise = verdict.by_interest[who[k]]
            if (own_matches := matches[:, targets[k]]).max() > otherwise[targets[k]]:
                interests = verdict.profiles.interests[who[k]]
                best = [interests[m] for m in np.argsort(-own_matches)[:2] if own_matches[m] > own_matches.max() / 2]
                verb = "matches" if own_matches.max() > 0.15 else "loosely matches"
                found[k] = f"{verb} {' and '.join(map(_name, dict.fromkeys(best)))}"
        return found

    def _from_picks(
        self,
        strengths: Floats32,
        picks: csr_array,
        who: Positions,
        targets: Positions,
        personal: Floats32,
        alike: Floats32,
        own: Floats32,
    ) -> Positions:
        """Fills in the strengths of the reasons that name a pick, and returns that pick."""
        catalogue, totals = self._model.catalogue, self._model.appeal.totals
        nearest, likeness = self._model.likeness.nearest(picks, who, targets)
        kind = np.where(likeness >= LEAST_LIKENESS, LIKE, TASTE)
        kind[(kind == LIKE) & (_shared(catalogue.blocks, nearest, targets) > 0)] = BLOCK
        kind[(nearest >= 0) & (_shared(catalogue.people, nearest, targets) > 0)] = SPEAKER
        strengths[kind, np.arange(len(who))] = personal

        # Where the crowd adds more than the programme's own likeness gives, the counts must bear it out.
        asked = np.flatnonzero(
            (personal > 0) & ((personal > 2 * alike) | (kind == TASTE)) & (totals[targets] >= FEWEST)
        )
        if len(asked):
            linked = self._most_linked(picks[who[asked]], targets[asked])
            both = _shared(self._pickers, linked, targets[asked]) - own[asked]
            true = (both >= FEWEST) & (both * self._voters >= LEAST_LIFT * totals[linked] * totals[targets[asked]])
            strengths[CO_PICKED, asked[true]], nearest[asked[true]] = personal[asked[true]] + 1e-3, linked[true]
        return nearest.clip(0)

    def _most_linked(self, picks: csr_array, targets: Positions) -> Positions:
        """For each row, which has some picks, the one that the crowd's tastes tie most closely to its target."""
        from daywise.scoring.signals import kernels as loops

        return loops.most_linked(self._model.tastes.joint, *loops.pattern(picks), targets.astype(np.int64))

    @cached_property
    def _pickers(self) -> csr_array:
        return self._model.crowd.T.tocsr()

    @cached_property
    def _voters(self) -> int:
        return int(np.count_nonzero(np.diff(self._model.crowd.indptr)))

    def _phrases(self) -> np.ndarray:
        """(kinds, activities): each kind of reason about each pick."""
        names = np.array([_name(activity.title) for activity in self._model.catalogue.activities], object)
        parts = (words.partition("{}") for words in _WORDS)
        return np.array(
            [before + names + after if slot else [before] * len(names) for before, slot, after in parts], object
        )


def _shared(members: csr_array, firsts: Positions, seconds: Positions) -> Positions:
    from daywise.scoring.signals import kernels as loops

    return loops.shared(*loops.pattern(members), firsts.clip(0).astype(np.int64), seconds.astype(np.int64))


def _name(title: str) -> str:
    return (
        f"'{title}'" if len(title) <= LONGEST_TITLE else f"'{title[:LONGEST_TITLE].rsplit(' ', 1)[0].rstrip(':,;-–')}…'"
    )
