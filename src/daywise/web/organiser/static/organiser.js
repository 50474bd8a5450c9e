// Sends forms without leaving the page, so that a refusal loses nothing typed, and waits for the background's work.

let touched = false;
addEventListener("input", () => (touched = true));

function refuse(form, message) {
  const note = Object.assign(document.createElement("p"), { className: "notice refusal", role: "alert", textContent: message });
  (form.querySelector(".footer") ?? form).append(note);
  note.scrollIntoView({ block: "nearest" });
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const fields = new FormData(form, event.submitter);
  document.querySelector(".refusal")?.remove();
  form.ariaBusy = "true";
  touched = true; // A reload now would cut off the way to the next page.
  try {
    const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
    const response = await fetch(form.action.split("#")[0], { method: "POST", body });
    if (!response.redirected) refuse(form, (await response.json()).detail);
    else if (response.url === location.href.split("#")[0]) location.reload();
    else location.assign(response.url);
  } catch {
    refuse(form, "The server did not answer. Check the network, and try again.");
  }
  form.ariaBusy = null;
});

async function wait(note) {
  const waiting = await fetch("waiting").then((response) => response.json(), () => null).catch(() => null);
  if (!waiting || waiting[note.dataset.waiting]) setTimeout(wait, waiting ? 1000 : 5000, note);
  else if (!touched && !("offer" in note.dataset)) location.reload();
  else {
    const show = { className: "text", textContent: "Show the latest", onclick: () => location.reload() };
    note.replaceChildren(Object.assign(document.createElement("button"), show));
    delete note.dataset.waiting;
  }
}

for (const note of document.querySelectorAll("[data-waiting]")) setTimeout(wait, 500, note);
const here = document.querySelector("nav [aria-current]");
if (here) here.parentElement.scrollLeft = here.offsetLeft - innerWidth / 3;
