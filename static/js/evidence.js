// Bringing each highlight into view.

const panes = () => [...document.querySelectorAll("#exhibits .text")];

export function reveal() {
  document.querySelector("#exhibits")?.scrollTo(0, 0);
  for (const pane of panes()) {
    const marks = [...pane.querySelectorAll("mark")].map((mark) => mark.getBoundingClientRect());
    if (!marks.length) continue;
    const view = pane.getBoundingClientRect();
    let [top, bottom] = [marks[0].top, marks.at(-1).bottom];
    const suggestion = pane.querySelector("mark u")?.getBoundingClientRect();
    if (suggestion && bottom - top > view.height) ({ top, bottom } = suggestion);
    // A little above the middle: exceptions tend to follow a rule.
    const room = Math.max((view.height - (bottom - top)) * 0.4, 8);
    pane.scrollTop += top - view.top - room;
  }
}

export function scroll(direction) {
  const stack = document.querySelector("#exhibits");
  const overflows = stack && stack.scrollHeight > stack.clientHeight + 1;
  for (const pane of overflows ? [stack] : panes()) pane.scrollBy(0, direction * 90);
}
