// Selecting cases: the whole page at once, or a run of them with Shift.

const all = document.querySelector("#tick-all");
const boxes = [...document.querySelectorAll("#cases [name=cases]")];
let last;

function show() {
  const count = boxes.filter((box) => box.checked).length;
  all.checked = count === boxes.length;
  all.indeterminate = count > 0 && !all.checked;
  document.querySelector("#tick-count").textContent = `${count} selected`;
}

function tick(some, checked) {
  for (const box of some) box.checked = checked;
  show();
}

for (const [index, box] of boxes.entries()) {
  box.addEventListener("click", ({ shiftKey }) => {
    const from = shiftKey ? (last ?? index) : index;
    tick(boxes.slice(Math.min(from, index), Math.max(from, index) + 1), box.checked);
    last = index;
  });
}
if (all) {
  all.addEventListener("change", () => tick(boxes, all.checked));
  show();
}
