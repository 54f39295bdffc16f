// The presenter's keys. A clicker sends PageUp and PageDown, or the arrows.

const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };

export function onPresenterKey(stage, event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('[role="dialog"]')) return;
  if (target.matches('input:not([type="range"]), textarea, select')) return;
  // Someone who came to a control by Tab means that control. After a click, the keys still drive the show.
  const tabbed = stage.tabbed && target.matches('button, input, [role="button"]');
  const scrubber = !stage.scene.locked && !tabbed && stage.scrubber;
  const button = [...stage.controls.values()].find(({ control }) => control?.keys?.includes(key.length > 1 ? key : key.toLowerCase()));
  if (scrubber && key in STEPS) scrubber.stepBy(STEPS[key]);
  else if (scrubber && key === " ") scrubber.toggle();
  else if (button) button.element.click();
  else return;
  event.preventDefault();
  event.stopPropagation();
}
