// Every page but the first visit's, which is shown without waiting for these.

export { activityPage } from "./activity.js";
export { browsePage } from "./browse.js";
export { dayPage } from "./day.js";
export { friendsPage, sharedPage } from "./friends.js";
export { nowPage } from "./now.js";
export { picksPage } from "./picks.js";
export { printPage } from "./print.js";
export { recoverPage } from "./recover.js";
export { settingsPage } from "./settings/index.js";
