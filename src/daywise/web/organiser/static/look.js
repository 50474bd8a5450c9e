// Places the rooms and the ends of the scale on the floor plan. Each row of the lists keeps its point in a hidden field.

const KEY_STEP = 0.01; // of the picture
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const form = document.querySelector("form#placing");
const picture = document.getElementById("picture");
const rows = [...form.querySelectorAll("li")].map((item) => {
  const [radio, field] = item.querySelectorAll("input");
  const pin = picture.appendChild(document.createElement("b"));
  pin.textContent = radio.value;
  pin.classList.toggle("end", field.name !== "place");
  return { item, radio, field, pin, name: item.querySelector("label span").lastChild.textContent.trim() };
});
const [start, end] = rows;

const chosen = () => rows.find((row) => row.radio.checked);
const pointOf = (row) => (row.field.value ? row.field.value.split(" ").map(Number) : null);
const percent = (share) => `${100 * share}%`;

function draw() {
  for (const row of rows) {
    const point = pointOf(row);
    row.item.classList.toggle("placed", Boolean(point));
    row.pin.hidden = !point;
    row.pin.classList.toggle("chosen", row.radio.checked);
    if (point) Object.assign(row.pin.style, { left: percent(point[0]), top: percent(point[1]) });
  }
  const shares = [...pointOf(start), ...pointOf(end)];
  const line = picture.querySelector("line");
  for (const [k, name] of ["x1", "y1", "x2", "y2"].entries()) line.setAttribute(name, percent(shares[k]));
  const row = chosen();
  document.getElementById("prompt").textContent = row
    ? `Click on the picture: ${row.radio.value}, ${row.name}.`
    : "Every room has a place. To move one, choose it in the list.";
}

/** Without a point, the row loses its place. */
function place(row, point = []) {
  row.field.value = point.map((share) => Math.min(1, Math.max(0, share)).toFixed(5)).join(" ");
  row.field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Goes on to the next room that has no place, or back to one that was passed over. */
function chooseAfter(row) {
  const inTurn = [...rows.slice(rows.indexOf(row) + 1), ...rows];
  const next = row === start ? end : inTurn.find((other) => !other.field.value);
  row.radio.checked = false;
  if (next) next.radio.checked = true;
  draw();
}

picture.addEventListener("click", (event) => {
  const row = chosen();
  if (!row) return;
  const box = picture.getBoundingClientRect();
  place(row, [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]);
  chooseAfter(row);
});

picture.addEventListener("keydown", (event) => {
  const row = chosen();
  const direction = ARROWS[event.key];
  if (!row || !direction) return;
  event.preventDefault();
  const [across, down] = pointOf(row) ?? [0.5, 0.5];
  place(row, [across + KEY_STEP * direction[0], down + KEY_STEP * direction[1]]);
});

for (const row of rows) row.item.querySelector("button")?.addEventListener("click", () => place(row));
form.addEventListener("input", draw);

if (form.querySelector("[name=metres]").getAttribute("value")) chooseAfter(end);
else start.radio.checked = true;
draw();
