// The presenter's keys, as assets/lecture.md lists them. A clicker sends PageUp and PageDown, or the arrows.

const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const PAGING = {
  "[": { tab: "previousElementSibling", lesson: ".st-key-back button" },
  "]": { tab: "nextElementSibling", lesson: ".st-key-onward button" },
};
const ROW_FACTORS = { m: 10, l: 0.1 };

export function onPresenterKey(stage, event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('[role="dialog"]')) return;
  const action = actionOf(stage, event.key.length > 1 ? event.key : event.key.toLowerCase(), event.target);
  if (!action) return;
  action();
  event.preventDefault();
  event.stopPropagation();
}

function actionOf(stage, key, target) {
  const scrubber = !stage.scene.locked && stage.scrubber;
  const main = scrubber || stage.sliders[0];
  if (key in CLICKER) return main && (() => main.stepBy(CLICKER[key]));
  if (target.matches('input:not([type="range"]), textarea')) return null;

  // Someone who came to a control by Tab means that control, with the keys that it has a use for.
  const cameTo = (selector) => stage.tabbed && target.matches(selector);
  if (key in ARROWS) return main && !cameTo("input, select") && (() => main.stepBy(ARROWS[key]));
  if (key === " ") return scrubber && !cameTo('button, select, [role="button"]') && (() => scrubber.toggle());
  if (key in ROW_FACTORS) {
    const rows = [...stage.sliders, scrubber].find((slider) => slider?.control?.counts_rows);
    return rows && (() => rows.multiply(ROW_FACTORS[key]));
  }
  if (key in PAGING) {
    const chosen = stage.header.querySelector('.tabs [aria-pressed="true"]');
    const next = chosen ? chosen[PAGING[key].tab] : document.querySelector(PAGING[key].lesson);
    return next && (() => next.click());
  }
  if (/^[1-8]$/.test(key)) {
    const slider = stage.sliders[Math.ceil(key / 2) - 1];
    return slider && (() => slider.stepBy(key % 2 ? -1 : 1));
  }
  const button = [...stage.controls.values()].find(({ control }) => control?.keys?.includes(key));
  return button && (() => button.element.click());
}
