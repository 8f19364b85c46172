"""A search on the circle, against the bisection learner."""

import math

import numpy as np
from numpy.typing import ArrayLike

from halfspaces import active, datasets
from halfspaces.geometry import Array
from halfspaces.palette import MUTED, POSITIVE, QUERY, REGION, TARGET
from halfspaces.play import _controls as ui
from halfspaces.play._examples import CLASSES
from halfspaces.play._shapes import rectangle
from halfspaces.play._svg import GRIP, GUIDE, INK, STAR, Look, Picture, bars, disc
from halfspaces.play._text import count, number, sign
from halfspaces.play.playground import ARROWS, Playground

SPACE = Look("version space", REGION, 1.2, fill=REGION, opacity=0.4)
POINTER = Look("next query x", QUERY, fill=QUERY, marker=disc(7))
CUT = Look("its cut, w · x = 0", QUERY, 2, "6 4")
HIDDEN = Look("target", fill=TARGET, marker=STAR)


def direction(degrees: ArrayLike) -> Array:
    """Return the unit vectors at these angles."""
    radians = np.radians(np.asarray(degrees))
    return np.stack([np.cos(radians), np.sin(radians)], axis=-1)


class BeatTheLearner(Playground):
    """Find a hidden halfspace in the plane with fewer labels than bisection.

    Parameters
    ----------
    eps : float
        The error to guarantee, from 0.001 to 0.2. For the default, halving the arc
        takes 6 labels. Bisection halves a side of the diamond instead, and takes 7 on
        about half of all targets.
    seed : int
        Fixes the targets.

    Attributes
    ----------
    target : ndarray of shape (2,)
    asked, labels : list
        The reader's queries, as angles in degrees, and their labels.
    rival : int
        The labels that ``VersionSpaceMinimizer`` needs on this target.

    Examples
    --------
    >>> game = BeatTheLearner()
    >>> game.on_key("Enter")
    >>> game.error_bound
    0.5
    """

    hint = (
        "Click a point of the circle to ask for its label, or drag x there and let go. "
        "The label keeps the weight vectors on one side of the dashed line."
    )
    key_hint = (
        "Keys: the left and right arrows turn x a little, anticlockwise and clockwise. "
        "Up and down turn it by 15°, and Enter asks."
    )
    keys = (*ARROWS, "Enter", " ")

    def __init__(self, eps: float = 0.018, seed: int = 0) -> None:
        if not 0.001 <= eps <= 0.2:
            raise ValueError(f"eps must be from 0.001 to 0.2, not {eps!r}.")
        self.eps = float(eps)
        super().__init__(eps=self.eps, seed=int(seed))

    def on_reset(self, _value: object = None) -> None:
        """Go back to the first target, and forget the scores."""
        self._rng = np.random.default_rng(self.arguments["seed"])
        self.scores: list[tuple[int, int]] = []
        self.on_new()

    def on_new(self, _value: object = None) -> None:
        """Hide another target."""
        self._angle = self._rng.uniform(0, 360)
        self.target = direction(self._angle)
        self._oracle = datasets.oracle(self.target)
        learner = active.VersionSpaceMinimizer(2, self.eps)
        self.rival = active.learn(learner, self._oracle, audit=False).n_queries
        self.asked: list[float] = []
        self.labels: list[int] = []
        self.aim, self.arc, self._news = 30.0, (0.0, 360.0), ""

    @property
    def error_bound(self) -> float:
        """The most error that the middle of the version space can have."""
        return float(self.arc[1] - self.arc[0]) / 360

    @property
    def done(self) -> bool:
        """Whether the reader's labels guarantee `eps`."""
        return self.error_bound <= self.eps

    def _ask(self) -> None:
        if self.done or self.aim in self.asked[-1:]:  # a double click asks once
            return
        before, label = self.error_bound, self._oracle(direction(self.aim))
        self.asked.append(self.aim)
        self.labels.append(label)
        # Each label keeps half a circle, whose middle is within 90° of the target.
        middles = np.where(np.array(self.labels) > 0, 0, 180) + self.asked
        middles = self._angle + (middles - self._angle + 180) % 360 - 180
        self.arc = middles.max() - 90, middles.min() + 90
        kept = self.error_bound / before
        self._news = f"The label is {sign(label)}, " + (
            f"which keeps {kept:.0%} of the arc. "
            if kept < 1
            else "but you could have known: the cut missed the arc. "
        )
        if self.done:
            self.scores.append((len(self.asked), self.rival))

    def _plane(self) -> Picture:
        return Picture([-1.2, -1.2], [1.2, 1.2])

    def on_hover(self, place: ArrayLike) -> None:
        """Turn the next query toward the pointer."""
        x, y = self._plane().locate(place)
        self.aim = math.degrees(math.atan2(y, x)) % 360

    on_drag = on_hover

    def on_tap(self, place: ArrayLike | None) -> None:
        """Ask about the point of the circle that is nearest to the pointer."""
        if place is not None:
            self.on_hover(place)
            self._ask()

    on_release = on_tap

    def on_key(self, key: str) -> None:
        """Act as `key_hint` says."""
        if key in ARROWS:
            right, up = ARROWS[key]
            self.aim = (
                self.aim + 15 * up - min(5, 30 * self.error_bound) * right
            ) % 360
        else:
            self._ask()

    def _split(self) -> float | None:
        """Return how far along the arc the next cut falls, if it meets the arc."""
        share = (self.aim + 90 - self.arc[0]) % 180 / (360 * self.error_bound)
        return share if self.asked and 1e-9 < share < 1 - 1e-9 else None

    def pictures(self) -> list[Picture]:
        """Draw the circle, the arc enlarged, and the score."""
        circle, asked = self._plane(), np.array(self.asked)
        circle.draw(GUIDE, direction(np.linspace(0, 360, 121)))
        arc = direction(np.linspace(*self.arc, 121))
        circle.draw(SPACE, np.vstack([arc, [0, 0]]) if self.asked else arc)
        circle.draw(GUIDE, *direction(asked[:, None] + [90, -90]))
        x = direction(self.aim)
        if self.done:
            circle.draw(HIDDEN, self.target)
            circle.text(1.13 * self.target, "w*", size=15)
        else:
            circle.draw(CUT, 1.15 * direction([self.aim + 90, self.aim - 90]))
            circle.draw(Look("arrow", QUERY), np.outer([0, 1], x))
            circle.draw(POINTER, x)
            circle.text(1.13 * x, "x", size=15)
        for label, look in CLASSES.items():
            circle.draw(look, direction(asked[np.equal(self.labels, label)]))
        circle.draw(GRIP, [] if self.done else x)

        width, goal = 360 * self.error_bound, 360 * self.eps
        lens = Picture([-0.03, 0], [1.03, 1], 92, (8, 26, 8, 22))
        lens.title(f"The arc, straightened: {number(width)}°")
        lens.draw(SPACE, rectangle([0, 0.3], [1, 0.8]))
        if self.done:
            lens.draw(HIDDEN, [(self._angle - self.arc[0]) / width, 0.55])
        elif (split := self._split()) is not None:
            lens.draw(CUT, [[split, 0.1], [split, 1]])
        lens.draw(Look("goal", INK, 3), [[0, 0.1], [min(goal / width, 1.03), 0.1]])
        lens.text([0, 0], f"the goal: {number(goal)}°", (0, 9), "start")

        counts = [
            ("You", len(asked), QUERY),
            ("Bisection", self.rival, POSITIVE),
            ("Lower bound", active.lower_bound(2, self.eps), MUTED),
        ]
        return [circle, lens, bars("Labels", counts, least=1.5 * self.rival)]

    def legend(self) -> list[Look]:
        """Name the marks."""
        return [SPACE, POINTER, CUT, *CLASSES.values(), HIDDEN]

    def controls(self) -> list[str]:
        """Return the buttons."""
        return [ui.row(ui.button("new", "New target"), ui.button("reset", "Reset"))]

    def _verdict(self) -> str:
        used, least = len(self.asked), active.lower_bound(2, self.eps)
        outcome = ["it is a draw", "you win", "bisection wins"][
            np.sign(self.rival - used)
        ]
        text = (
            f"Done: the middle of the arc has error at most {number(self.error_bound)}."
            f"\nYou used {count(used, 'label')} and bisection used {self.rival}, so "
            f"{outcome}. The lower bound is {least:.1f}."
        )
        if used < least:
            text += " Luck can beat it on one target, but nothing beats it on all."
        if len(self.scores) > 1:
            yours, its = np.mean(self.scores, axis=0)
            text += (
                f"\nOver {len(self.scores)} targets your mean is {yours:.1f}, and "
                f"bisection's is {its:.1f}."
            )
        return text

    def caption(self) -> str:
        """Say what the last label did, and what the next would do."""
        if self.done:
            return self._verdict()
        if not self.asked:
            return (
                "The target may be any unit vector. Shrink the version space to an arc "
                f"of {number(360 * self.eps)}°, whose middle has error at most "
                f"{number(self.eps)}. Bisection does it with {self.rival} labels."
            )
        if (split := self._split()) is not None:
            plan = f"split it {split:.0%} to {1 - split:.0%}"
        else:
            behind = (sum(self.arc) / 2 - self.aim) % 180 > 90
            plan = f"miss it: turn x {'anticlockwise' if behind else 'clockwise'}"
        return (
            f"{self._news}After {count(len(self.asked), 'label')} the arc is "
            f"{number(360 * self.error_bound)}° wide.\nThe cut of x would {plan}."
        )
