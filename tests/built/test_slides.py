"""Each chapter as a lecture, from the reader's copy in a real JupyterLab."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tools.book import chapters
from tools.slides import MEASURE, ON_SCREEN, lecturing

pytestmark = pytest.mark.built

TALLER = "([thing, height]) => thing.getBoundingClientRect().height > height"
# React redraws the deck's buttons when a message arrives, as it does late if busy.
BUSY = """() => {
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (...message) {
    setTimeout(() => post.apply(this, message), 1000);
  };
}"""
SLIDER = """\
from halfspaces import play, viz
viz.explore(lambda ax, k: ax.plot([0, k]), "A line.", k=[1, 2, 3])"""
DECK = [
    ("slide", new_markdown_cell, "# Title"),
    ("slide", new_markdown_cell, "## Slider"),
    ("", new_code_cell, SLIDER),
    ("skip", new_markdown_cell, "Skipped"),
    ("", new_markdown_cell, "Caption"),
    ("slide", new_code_cell, "play.Margins([[0, 0], [2, 2], [3, 0]], [-1, 1, 1])"),
    ("subslide", new_markdown_cell, "## Below"),
    ("fragment", new_markdown_cell, "Later"),
    ("slide", new_markdown_cell, "Too long.\n\n" * 25),
]


def use_sliders(page):
    """Move each slider on the screen, and leave the keyboard with the last."""
    moved = 0
    for figure in page.locator(f"{ON_SCREEN} .widget-vbox:has(.panels)").all():
        for handle in figure.locator(".noUi-handle").all():
            before = figure.locator(".panels").inner_html()
            at_start = float(handle.get_attribute("aria-valuenow")) == 0
            handle.press("ArrowRight" if at_start else "ArrowLeft")
            expect(figure.locator(".panels")).not_to_have_js_property(
                "innerHTML", before
            )
            moved += 1
    return moved


def use_playgrounds(page):
    pictures = page.locator(f"{ON_SCREEN} .play-main").all()
    for picture in pictures:
        picture.click()
    return len(pictures)


@pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
def test_a_clicker_turns_slides_that_fit_the_screen_and_are_live(page, lab, path):
    seen, used = [], 0
    with lecturing(page, path, lab) as slides:
        for slide in slides:
            seen.append(slide)
            used += use_sliders(page) + use_playgrounds(page)
    assert [slide for slide in seen if not slide.fits] == []
    assert len(seen) >= 8 and used > 0


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, element, by):
    x, y = centre(element)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + by, y, steps=4)
    page.mouse.up()
    return x + by, y


@pytest.fixture
def deck(tmp_path):
    cells = [new(s, metadata={"slideshow": {"slide_type": k}}) for k, new, s in DECK]
    nbformat.write(new_notebook(cells=cells), path := tmp_path / "deck.ipynb")
    return path


def test_a_busy_machine_neither_loses_a_click_nor_skips_a_slide(page, lab, deck):
    with lecturing(page, deck, lab) as slides:
        page.evaluate(BUSY)
        seen = list(slides)
        assert len(seen) == 6
        for _ in range(3):
            page.keyboard.press("PageUp")
        expect(page.locator(f"{ON_SCREEN} h2")).to_contain_text("Slider")


def test_a_deck_scales_and_follows_the_pointer_and_the_clicker(page, lab, deck):
    with lecturing(page, deck, lab) as slides:
        next(slides), next(slides)
        drawn = [page.locator(f"{ON_SCREEN} {name}").first for name in ("h2", "img")]
        small = [element.bounding_box()["height"] for element in drawn]
        page.set_viewport_size({"width": 1920, "height": 1080})
        page.wait_for_function(TALLER, arg=[drawn[0].element_handle(), 1.2 * small[0]])
        page.evaluate(MEASURE, ON_SCREEN)
        large = [element.bounding_box()["height"] for element in drawn]
        assert large == pytest.approx([1.5 * height for height in small], rel=0.03)

        handle = page.locator(".noUi-handle")
        drag(page, handle, page.locator(".noUi-base").bounding_box()["width"] * 0.4)
        expect(handle).to_have_attribute("aria-valuenow", "2.0")
        handle.focus()
        next(slides)
        expect(handle).to_have_attribute("aria-valuenow", "2.0")

        point = page.locator(".play-main [data-mark='y = −1']")  # the only one
        caption = page.locator(".play-caption")
        before = caption.text_content()
        aim = drag(page, point, 60)
        expect(caption).not_to_have_text(before)
        expect(page.locator(".playground")).to_have_attribute("data-state", "idle")
        assert centre(point) == pytest.approx(aim, abs=3)

        below, later, crowded = slides
        assert below.fits and later.fits and not crowded.fits
        assert crowded.top >= 0 and crowded.bottom <= 1
        page.keyboard.press("PageUp")
        expect(page.locator(ON_SCREEN).first).not_to_contain_text("Too long")
