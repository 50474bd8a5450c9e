// Sends forms without leaving the page, so that a refusal loses nothing typed, and waits for the background's work.

const POLL_MS = 1000;
const RETRY_MS = 5000; // after the server did not answer

let touched = false; // Whether a reload would lose something.
const unsaved = new Set(); // The forms with rows that have been typed in.

function noteTyping(form) {
  touched = true;
  if (form?.querySelector(".footer")) unsaved.add(form);
}

// Whether the form differs from how the server sent it.
function isEdited(form) {
  const original = form.cloneNode(true);
  HTMLFormElement.prototype.reset.call(original); // A field may be named "reset".
  return JSON.stringify([...new FormData(form)]) !== JSON.stringify([...new FormData(original)]);
}

addEventListener("input", ({ target }) => noteTyping(/** @type {HTMLInputElement} */ (target).form));
// On a slow network, people start typing before this script has come.
[...document.forms].filter(isEdited).forEach(noteTyping);

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A refusal that is a question comes with the button that answers "yes".
function refuse(form, { detail, confirm = null }) {
  const note = element("p", { className: "notice refusal", role: "alert", textContent: detail });
  if (confirm)
    note.append(
      element("button", {
        className: "button small",
        name: "confirmed",
        value: confirm.value,
        textContent: confirm.label,
      }),
    );
  (form.querySelector(".footer") ?? form).append(note);
  note.scrollIntoView({ block: "nearest" });
}

// The response if the form is accepted. Otherwise the form shows why not.
async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  document.querySelector(".refusal")?.remove();
  form.ariaBusy = "true";
  touched = true; // A reload now would cut off the way to the next page.
  try {
    const body =
      form.enctype === "multipart/form-data" ? fields : new URLSearchParams(/** @type {string[][]} */ ([...fields]));
    const response = await fetch(form.action.split("#")[0], { method: "POST", body });
    if (response.redirected) {
      unsaved.delete(form);
      return response;
    }
    refuse(form, await response.json());
  } catch {
    refuse(form, { detail: "The server did not answer. Check the network, and try again." });
  } finally {
    form.ariaBusy = null;
  }
}

// Whoever finds or turns a page means to keep the rows that they have typed.
async function saveRows() {
  for (const form of unsaved) if (!(await send(form))) return false;
  return true;
}

// Shows the form as the next page has it, so that the list does not move under the thumb.
async function renew(form, response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById(form.id);
  if (!fresh) return form.closest("li").remove();
  form.replaceWith(fresh);
  fresh.querySelector("button").focus({ preventScroll: true });
}

addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  event.preventDefault();
  if (form.ariaBusy || (!unsaved.has(form) && !(await saveRows()))) return;
  if (form.method !== "post") return form.submit();
  const response = await send(form, event.submitter);
  if (!response) return;
  if ("inPlace" in form.dataset) await renew(form, response);
  else if (response.url === location.href.split("#")[0]) location.reload();
  else location.assign(response.url);
});

addEventListener("click", async (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[href^='?']");
  if (!(link instanceof HTMLAnchorElement) || !unsaved.size) return;
  event.preventDefault();
  if (await saveRows()) location.assign(link.href);
});

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

// Once the job that the note names is done, reloads the page or offers to.
async function wait(note) {
  const unfinished = await fetch("waiting")
    .then((response) => response.json())
    .catch(() => null);
  if (!unfinished) setTimeout(wait, RETRY_MS, note);
  else if (unfinished[note.dataset.waiting]) setTimeout(wait, POLL_MS, note);
  else if (!touched && !("offer" in note.dataset)) location.reload();
  else {
    const show = { className: "text", textContent: "Show the latest", onclick: () => location.reload() };
    note.replaceChildren(element("button", show));
    delete note.dataset.waiting;
  }
}

for (const note of document.querySelectorAll("[data-waiting]")) setTimeout(wait, POLL_MS / 2, note);

// On a phone, the menu scrolls sideways.
const here = document.querySelector("nav [aria-current]");
if (here instanceof HTMLElement) here.parentElement.scrollLeft = here.offsetLeft - innerWidth / 3;
