// What the pages for setting up need beyond their forms.

const DOUBLE_TAP_MS = 400;

// Each step has its button where the last one's was, so the second half of a double tap could publish.
addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest(".footer")) return;
  const now = performance.timeOrigin + event.timeStamp;
  if (now - Number(sessionStorage.getItem("tapped")) < DOUBLE_TAP_MS) event.preventDefault();
  else sessionStorage.setItem("tapped", now);
});

// The content security policy allows no style attributes.
for (const cell of document.querySelectorAll("[data-area]")) cell.style.setProperty("--area", cell.dataset.area);
for (const poster of document.querySelectorAll("[data-ink]")) poster.style.setProperty("--printed", poster.dataset.ink);

const zone = document.querySelector("[data-zone][required]");
if (zone) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

// A file is sent as soon as it is chosen. Forgetting it first lets the same one be chosen again, once put right.
for (const field of document.querySelectorAll("[data-sends]")) {
  field.addEventListener("click", () => (field.value = ""));
  field.addEventListener("change", () => field.files.length && field.form.requestSubmit());
}

document.querySelector("[data-prints]")?.addEventListener("click", () => print());

// Without HTTPS there is no clipboard, so the text is left selected.
document.querySelector("[data-copies]")?.addEventListener("click", async ({ target }) => {
  const source = document.getElementById(target.dataset.copies);
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  target.textContent = "Copied";
});
