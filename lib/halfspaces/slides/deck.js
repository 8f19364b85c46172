const SIZES = [1.5, 1.4, 1.3, 1.2, 1.1, 1, 0.9, 0.8, 0.7, 0.6];
const SPACE = { key: " ", code: "Space", keyCode: 32, bubbles: true };
const TURNS = { PageDown: SPACE, PageUp: { ...SPACE, shiftKey: true } };

const cells = (state) => [...document.querySelectorAll(`.jp-Deck .jp-deck-mod-${state}`)];
const same = (a, b) => a.length === b.length && a.every((item, i) => item === b[i]);

function overflows(slide) {
  const top = slide[0].getBoundingClientRect().top;
  const height = slide.at(-1).getBoundingClientRect().bottom - top;
  const scrolls = ".cm-scroller, .jp-RenderedMarkdown, .jp-OutputArea-output, mjx-container[display]";
  const parts = slide.flatMap((cell) => [...cell.querySelectorAll(scrolls)]);
  return height > 0.96 * innerHeight || parts.some((p) => p.scrollWidth > p.clientWidth + 3);
}

// Each slide gets the largest size that fits. While it is up it never grows again,
// or it would jump about under a slider.
let fitted = [];
let step = 0;
function fit() {
  if (!document.body.dataset.jpDeckMode) return void (fitted = []);
  const slide = cells("onscreen");
  if (!slide.length) return;
  if (!same(slide, fitted)) [fitted, step] = [slide, 0];
  const deck = slide[0].closest(".jp-Deck");
  const screen = Math.min(innerWidth / 1280, innerHeight / 720);
  for (; ; step++) {
    deck.dataset.slideSize = SIZES[step];
    for (const cell of slide) cell.style.setProperty("--slide-zoom", screen * SIZES[step]);
    if (step === SIZES.length - 1 || !overflows(slide)) break;
  }
}

// The deck stops at every cell of a slide, so go on until the screen changes. Send it
// its own key: on a slow machine, its buttons still point the way from an earlier cell.
async function turn(key) {
  const before = cells("visible");
  for (let left = before.length; left > 0 && same(before, cells("visible")); left--) {
    const remote = document.querySelector(".jp-Deck-Remote");
    for (const type of ["keydown", "keyup"]) remote?.dispatchEvent(new KeyboardEvent(type, key));
    await new Promise((done) => setTimeout(done));
  }
}

// eslint-disable-next-line no-unused-vars -- __init__.py appends the call
function prepare(style) {
  if (document.getElementById("halfspaces-slides")) return;
  const sheet = { id: "halfspaces-slides", textContent: style };
  document.head.append(Object.assign(document.createElement("style"), sheet));
  const changes = { subtree: true, childList: true, attributeFilter: ["class"] };
  new MutationObserver(fit).observe(document.body, changes);
  addEventListener("resize", () => {
    fitted = [];
    fit();
  });

  // Caught on the way down, before a slider or a playground can take the key.
  let turning = Promise.resolve();
  const onKey = (event) => {
    if (!TURNS[event.key] || !cells("onscreen").length) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    turning = turning.then(() => turn(TURNS[event.key]));
  };
  addEventListener("keydown", onKey, { capture: true });
}
