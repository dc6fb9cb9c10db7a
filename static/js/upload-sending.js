// Sends each file in a request of its own, so that one failure loses no other.

const AT_ONCE = 3;

const form = document.querySelector("#drop");
const suffixes = document.querySelector("#files").accept.split(",");
const queue = [];
const active = new Set();

export const isSending = () => active.size > 0;
export const isLitter = (name) => new RegExp(form.dataset.litter, "i").test(name);

export function add(file, folder = "") {
  if (isLitter(file.name)) return;
  const row = document.querySelector("#sending-row").content.firstElementChild.cloneNode(true);
  const item = { file, folder, row, part: (name) => row.querySelector(`[data-${name}]`) };
  item.part("name").textContent = file.name;
  row.querySelector("progress").ariaLabel = `Sending ${file.name}`;
  item.part("retry").addEventListener("click", () => enqueue(item));
  item.part("remove").addEventListener("click", () => {
    if (queue.includes(item)) queue.splice(queue.indexOf(item), 1);
    item.request?.abort();
    row.remove();
    document.querySelector("#choose").focus({ preventScroll: true });
  });
  document.querySelector("#sending").append(row);

  const fault = faultOf(file);
  if (fault) show(item, fault, { failed: true });
  else enqueue(item);
}

// The server checks these too, but only once the whole file has arrived.
function faultOf({ name, size }) {
  const suffix = name.toLowerCase().match(/\.[^.]*$/)?.[0];
  const most = Number(form.dataset.mostBytes);
  if (suffix === ".doc") return form.dataset.oldFormat;
  if (suffix === ".zip") return "Unpack it, then add the folder.";
  if ([".xlsx", ".xls", ".csv"].includes(suffix)) return "A spreadsheet of answers goes in under Answers, then Import. One that is a source must be saved as a PDF.";
  if (!suffixes.includes(suffix)) return `This type of file cannot be read. Use one of ${suffixes.join(", ")}.`;
  if (size > most) return `The file is larger than the limit of ${most / 2 ** 20} MB.`;
  return size ? "" : "The file is empty.";
}

function show({ row, part }, message, { failed = false, retry = false } = {}) {
  row.classList.toggle("failed", failed);
  row.querySelector("progress").hidden = failed;
  part("message").textContent = message;
  part("retry").hidden = !retry;
  part("remove").textContent = failed ? "Dismiss" : "Cancel";
}

function enqueue(item) {
  item.row.querySelector("progress").value = 0;
  show(item, "Waiting");
  queue.push(item);
  sendMore();
}

function sendMore() {
  while (queue.length && active.size < AT_ONCE) send(queue.shift());
}

function send(item) {
  const body = new FormData(form);
  body.set("folder", item.folder);
  body.set("file", item.file);
  const request = (item.request = new XMLHttpRequest()); // `fetch` reports no upload progress.
  request.open("POST", form.action);
  request.setRequestHeader("HX-Request", "true"); // A refusal then comes as plain words.
  request.upload.addEventListener("progress", ({ loaded, total }) => {
    item.row.querySelector("progress").value = total ? loaded / total : 0;
  });
  request.addEventListener("loadend", () => {
    active.delete(item);
    finish(item, request);
    sendMore();
  });
  active.add(item);
  show(item, "Sending");
  request.send(body);
}

function finish(item, request) {
  if (request.status === 201) {
    item.row.dataset.staged = JSON.parse(request.responseText).id;
    item.part("remove").hidden = true;
    show(item, "Sent");
  } else {
    show(item, causeOf(request), { failed: true, retry: ![413, 422].includes(request.status) });
  }
}

export function causeOf(request) {
  if (request.getResponseHeader("HX-Redirect")) return "You are signed out. Sign in from another tab, then reload this page.";
  if (request.status === 413) return "The file is larger than the server accepts.";
  const isPlain = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
  if (isPlain && (request.status < 500 || request.status === 503)) return request.responseText;
  return request.status ? "The server could not do this." : "The connection was lost.";
}
