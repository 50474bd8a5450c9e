// What the pages for setting up need beyond their forms.

// The content security policy allows no style attributes.
for (const cell of document.querySelectorAll("[data-area]")) cell.style.gridArea = cell.dataset.area;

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
