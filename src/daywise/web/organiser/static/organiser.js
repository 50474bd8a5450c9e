// Sends forms without leaving the page, so that a refusal loses nothing typed, and waits for the background's work.

const POLL_MS = 1000;
const RETRY_MS = 5000; // after the server did not answer

let touched = false; // Whether a reload would lose something.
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

// Once the job that the note names is done, reloads the page or offers to.
async function wait(note) {
  const unfinished = await fetch("waiting").then((response) => response.json()).catch(() => null);
  if (!unfinished) setTimeout(wait, RETRY_MS, note);
  else if (unfinished[note.dataset.waiting]) setTimeout(wait, POLL_MS, note);
  else if (!touched && !("offer" in note.dataset)) location.reload();
  else {
    const show = { className: "text", textContent: "Show the latest", onclick: () => location.reload() };
    note.replaceChildren(Object.assign(document.createElement("button"), show));
    delete note.dataset.waiting;
  }
}

for (const note of document.querySelectorAll("[data-waiting]")) setTimeout(wait, POLL_MS / 2, note);

// On a phone, the menu scrolls sideways.
const here = document.querySelector("nav [aria-current]");
if (here) here.parentElement.scrollLeft = here.offsetLeft - innerWidth / 3;
