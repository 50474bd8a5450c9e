// Everything that the planner can be asked for.

import { changeSettings, importStars } from "../../actions/changes.js";
import { h } from "../../core/dom.js";
import { _ } from "../../core/i18n.js";
import { state } from "../../core/state.js";
import { heading, panel } from "../../parts/basics.js";
import { field } from "../../parts/forms.js";
import { interestPicker } from "../../parts/interests.js";
import { eventLinks } from "../../parts/look.js";
import { dataPanel, devicesPanel } from "./devices.js";
import { appointmentsPanel, breaksPanel } from "./lists.js";
import { remindersPanel } from "./reminders.js";
import { choosingPanel, hoursPanel, shapePanel, walkingPanel } from "./wishes.js";

export function settingsPage() {
  const interests = interestPicker(
    () => state.me.interests,
    (edit) => changeSettings((me) => ({ interests: edit(me.interests) })),
  );
  return [
    heading(_("Settings")),
    h(
      ".columns.even",
      h(
        ".stack",
        panel(_("Interests"), interests.element),
        hoursPanel(),
        breaksPanel(),
        appointmentsPanel(),
        starsPanel(),
      ),
      h(".stack", remindersPanel(), shapePanel(), walkingPanel(), choosingPanel(), devicesPanel(), dataPanel()),
    ),
    eventLinks(),
  ];
}

function starsPanel() {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    if (file) await importStars(file);
    target.value = "";
  };
  const hint = _(
    "A calendar (.ics) of starred items, or an export from EventFahrplan or Giggity. Each star becomes a like.",
  );
  return panel(_("Stars from another app"), field(_("Import a file"), h("input", { type: "file", onchange }), hint));
}
