// What the pages for setting up need beyond their forms.

const DOUBLE_TAP_MS = 400;

const all = (selector) => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
const inputs = (selector) => /** @type {NodeListOf<HTMLInputElement>} */ (all(selector));

// Each step has its button where the last one's was, so the second half of a double tap could publish.
for (const footer of all("body:has(.steps) .footer")) {
  footer.addEventListener("click", (event) => {
    if (!event.detail) return; // by keyboard
    const now = performance.timeOrigin + event.timeStamp;
    if (Math.abs(now - Number(sessionStorage.getItem("tapped"))) < DOUBLE_TAP_MS) event.preventDefault();
    else sessionStorage.setItem("tapped", String(now));
  });
}

// The content security policy allows no style attributes.
for (const cell of all("[data-area]")) cell.style.setProperty("--area", cell.dataset.area);
for (const poster of all("[data-ink]")) poster.style.setProperty("--printed", poster.dataset.ink);

for (const zone of inputs("[data-zone][required]")) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

// A file is sent as soon as it is chosen. Forgetting it first lets the same one be chosen again, once put right.
for (const field of inputs("[data-sends]")) {
  field.addEventListener("click", () => (field.value = ""));
  field.addEventListener("change", () => field.files.length && field.form.requestSubmit());
}

for (const button of all("[data-prints]")) button.addEventListener("click", () => print());

// Without HTTPS there is no clipboard, so the text is left selected.
for (const button of all("[data-copies]")) {
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copies);
    getSelection().selectAllChildren(source);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  });
}
