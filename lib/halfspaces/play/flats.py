"""The reader is the oracle, and a learner finds their prices from their choices."""

import math

import numpy as np
from numpy.typing import ArrayLike

from halfspaces import active
from halfspaces.geometry import Array
from halfspaces.palette import MUTED, NEGATIVE, POSITIVE, QUERY, REGION
from halfspaces.play import _controls as ui
from halfspaces.play._shapes import chord, clip, rectangle
from halfspaces.play._svg import GUIDE, WIDTH, Look, Picture
from halfspaces.play._text import count
from halfspaces.play.playground import Playground

# Rent in pounds a month, the commute in minutes, and the area in square metres.
ORDINARY, STEP = np.array([1000, 35, 55]), np.array([300, 30, 20])
FEATURES = ("£{:,.0f} a month", "{:g} min to work", "{:g} m²")
PRICED = ("a minute less of commuting", "a square metre more")
DEAREST = np.array([40, 60])  # beyond these prices, an error of 0.02 says little

PRICES = Look("prices that fit your answers", REGION, fill=REGION, opacity=0.4)
CUT = Look("where A and B tie", QUERY, 2, "6 4")


def offers(query: Array) -> Array:
    """Return two flats, as rounded rows, that differ by the query."""
    exact = ORDINARY + np.outer([1, -1], STEP * query / 2)
    return np.column_stack([exact[:, 0].round(), exact[:, 1:].round(1)])


def tie(flats: Array) -> tuple[Array, float]:
    """Return w and w0 such that A is the better flat if ``w @ prices + w0 > 0``."""
    rent, commute, area = flats[0] - flats[1]
    return np.array([-commute, area]), -rent


class YouAreTheOracle(Playground):
    """Choose between flats, until a learner can name your prices for time and space.

    Attributes
    ----------
    learner : active.DimensionCoupling
        It has three dimensions and ``eps=0.02``. Choosing A is the label +1.
    answers : list of (ndarray of shape (2, 3), int)
        The flats that were shown, and the label.

    Examples
    --------
    >>> game = YouAreTheOracle()
    >>> game.flats[:, 0]
    array([1150.,  850.])
    """

    hint = "Choose the flat that you would rather rent."
    key_hint = "Keys: A and B choose a flat, and Backspace takes an answer back."
    keys = ("a", "b", "Backspace")

    def __init__(self) -> None:
        super().__init__()

    def on_reset(self, _value: object = None) -> None:
        """Forget every answer."""
        self.learner = active.DimensionCoupling(3, eps=0.02)
        self.answers: list[tuple[Array, int]] = []
        self.turn = 0

    @property
    def done(self) -> bool:
        """Whether the questions are over. A taste for rent leaves nothing to price."""
        return self.learner.done or self._likes_rent()

    def _likes_rent(self) -> bool:
        return bool(self.answers) and self.answers[0][1] > 0  # the first axis is rent

    @property
    def flats(self) -> Array:
        """The rent, commute and area of A and of B, of shape (2, 3)."""
        return self.answers[-1][0] if self.done else offers(self.learner.ask())

    def on_prefer(self, flat: str) -> None:
        """Answer "A" or "B"."""
        if not self.done:
            self.answers.append((self.flats, 1 if flat == "A" else -1))
            self.learner.tell(flat == "A")
            self.turn += 1

    def on_undo(self, _value: object = None) -> None:
        """Take back the last answer."""
        if self.answers:
            self.answers.pop()
            self.learner.undo()
            self.turn -= 1

    def on_tap(self, place: ArrayLike) -> None:
        """Choose the flat under the pointer."""
        self.on_prefer("A" if np.ravel(place)[0] < WIDTH / 2 else "B")

    def on_key(self, key: str) -> None:
        """Act as `key_hint` says."""
        if key == "Backspace":
            self.on_undo()
        else:
            self.on_prefer(key.upper())

    def prices(self) -> Array:
        """Return the corners, of shape (k, 2), of the prices that fit every answer."""
        region = rectangle(-1e3 * DEAREST, 1e3 * DEAREST)
        for flats, label in self.answers:
            w, w0 = tie(flats)
            region = clip(region, label * w, label * w0)
        return region

    def _off_the_chart(self) -> bool:
        region = self.prices()
        for axis, limit in zip(np.eye(2), DEAREST):
            region = clip(clip(region, axis, -1e-6), -axis, float(limit))
        return not len(region)

    def pictures(self) -> list[Picture]:
        """Draw the two flats, and the prices that are still possible."""
        cards = Picture([0, 270], [WIDTH, 0], 270)
        for left, label, name, flat in zip([4, 186], [1, -1], "AB", self.flats):
            colour = POSITIVE if label > 0 else NEGATIVE
            if self.done:
                colour = colour if label == self.answers[-1][1] else MUTED
            card = Look(f"flat {name}", colour, fill=colour, opacity=0.07)
            cards.draw(card, rectangle([left, 2], [left + 170, 268]))
            cards.text([left + 85, 24], f"Flat {name}", size=18)
            ink = Look("amount", fill=colour, opacity=0.75)
            for top, words, value in zip([58, 108, 158], FEATURES, flat):
                cards.text(
                    [left + 12, top], words.format(value), anchor="start", size=15
                )
            for top, share in zip([72, 122], flat / (ORDINARY + STEP / 2)):
                cards.draw(
                    ink,
                    rectangle([left + 12, top], [left + 12 + 146 * share, top + 12]),
                )
            side = 10.5 * math.sqrt(flat[2])
            cards.draw(ink, rectangle([left + 12, 172], [left + 12 + side, 172 + side]))

        chart = Picture([0, 0], DEAREST, 230, (36, 26, 12, 38))
        chart.draw(
            GUIDE, *(chord(chart.corners, *tie(flats)) for flats, _ in self.answers)
        )
        chart.draw(PRICES, self.prices())
        chart.draw(CUT, [] if self.done else chord(chart.corners, *tie(self.flats)))
        chart.axes([f"£ a month for {thing}" for thing in PRICED])
        return [cards, chart]

    def legend(self) -> list[Look]:
        """Name the marks."""
        return [PRICES, CUT]

    def controls(self) -> list[str]:
        """Return the buttons."""
        answers = (
            ui.button(
                "prefer",
                f"I prefer {name}",
                name,
                enabled=not self.done,
                turn=self.turn,
            )
            for name in "AB"
        )
        undo = ui.button("undo", "Undo", enabled=bool(self.answers))
        return [ui.row(*answers), ui.row(undo, ui.button("reset", "Reset"))]

    def _verdict(self) -> str:
        if self._likes_rent():
            return (
                "You chose to pay more for the same flat. That is outside the model's "
                "range: it measures tastes in rent saved, so it can name no prices."
            )
        region = self.prices()
        text = f"Done, after {count(len(self.answers), 'answer')}."
        if not len(region):
            return f"{text} No prices fit them all, so the model does not suit you."
        for thing, low, high, limit in zip(
            PRICED, region.min(0), region.max(0), DEAREST
        ):
            least, most = math.floor(10 * low) / 10, math.ceil(10 * high) / 10
            if low < -1e-9:
                worth = "nothing to you, or less, which is outside the model's range"
            elif high > limit:
                worth = (
                    f"at least £{least:,.2f} a month. It may be over £{limit}, "
                    "which is outside the model's range"
                )
            else:
                worth = f"between £{max(least, 0):.2f} and £{most:.2f} a month"
            text += f"\n{thing.capitalize()} is worth {worth}."
        return text

    def caption(self) -> str:
        """Put the question, or name the prices."""
        if self.done:
            return self._verdict()
        a, b = (", ".join(map(str.format, FEATURES, flat)) for flat in self.flats)
        text = f"Question {self.turn + 1}: which do you prefer?\nA: {a}.\nB: {b}."
        if self._off_the_chart():
            text += "\nNo prices on the chart fit your answers. Undo takes one back."
        return text
