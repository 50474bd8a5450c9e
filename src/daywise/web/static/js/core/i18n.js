// Every text that the attendee reads passes through here. `pybabel extract` finds the calls by their names.

/** The page's language, which also decides how dates, numbers and lists are written. */
export const locale = document.documentElement.lang;

/**
 * Translations by their English text, which the page carries so that they are there before any module runs.
 * A plural is keyed by its singular, and holds a text for each of the locale's plural categories.
 * @type {Record<string, any>}
 */
const catalogue = JSON.parse(document.getElementById("catalogue")?.textContent || "{}");

const CONTEXT_SEPARATOR = "\u0004"; // as in gettext
const PLACEHOLDER = /\{(\w+)\}/g;
const plurals = new Intl.PluralRules(locale);

export const number = new Intl.NumberFormat(locale, { maximumFractionDigits: 2 }).format;
export const percent = new Intl.NumberFormat(locale, { style: "percent" }).format;
export const compare = new Intl.Collator(locale, { numeric: true }).compare;

/** @param {string[]} texts */
export const list = (texts) => new Intl.ListFormat(locale).format(texts);

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toLocaleUpperCase(locale) + text.slice(1);

const withCents = new Intl.NumberFormat(locale, { minimumFractionDigits: 2, maximumFractionDigits: 2 }).format;
/** A bare amount, since programmes name no currency. @param {number} amount */
export const money = (amount) => (Number.isInteger(amount) ? number(amount) : withCents(amount));

/** A language's name from its code; whatever else a programme says stays as it is. @param {string} code */
export const languageName = (code) =>
  /^[a-z]{2,3}$/i.test(code) ? new Intl.DisplayNames(locale, { type: "language" }).of(code) : code;

/** @param {string} text @param {Record<string, string | number>} values */
function filled(text, values) {
  return text.replace(PLACEHOLDER, (placeholder, name) => {
    const value = values[name] ?? placeholder;
    return typeof value === "number" ? number(value) : value;
  });
}

/** @param {string} text @param {Record<string, string | number>} [values] */
export const _ = (text, values = {}) => filled(catalogue[text] ?? text, values);

/** For a short text that could be read in two ways. @param {string} context @param {string} text */
export const pgettext = (context, text) => catalogue[context + CONTEXT_SEPARATOR + text] ?? text;

/**
 * The text may name `{count}`.
 * @param {string} singular @param {string} plural @param {number} count
 * @param {Record<string, string | number>} [values]
 */
export function ngettext(singular, plural, count, values = {}) {
  const forms = catalogue[singular];
  const text = forms?.[plurals.select(count)] ?? forms?.other ?? (count === 1 ? singular : plural);
  return filled(text, { count, ...values });
}

/**
 * Fills a translated text's placeholders with elements, so that a sentence with a link in it stays whole.
 * @param {string} text @param {Record<string, Node | string>} parts
 */
export const withParts = (text, parts) => text.split(PLACEHOLDER).map((piece, k) => (k % 2 ? parts[piece] : piece));
