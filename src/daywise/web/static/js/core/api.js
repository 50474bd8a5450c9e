// Talks to the server. Paths are relative, since the app need not be at the root of its host.

import { redraw } from "./dom.js";
import { _, locale } from "./i18n.js";

export const TIMEOUT_MS = 15_000; // venue Wi-Fi more often hangs than fails
const SLOW_MS = 1500;

/** `status` is 0 where no answer came. */
export class ApiError extends Error {
  /** @param {number} status @param {{detail: string, ways_out?: Offer[]}} problem */
  constructor(status, { detail, ways_out = [] }) {
    super(detail);
    this.status = status;
    this.waysOut = ways_out;
  }

  /** Whether the same request may succeed later. */
  get isTransient() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const overdue = new Set();

/** Whether some request has been waiting for long enough that the attendee should be told. */
export const isSlow = () => overdue.size > 0;

/**
 * Sends an object as JSON and a file as it is. Throws an ApiError unless the request succeeds.
 * @param {string} method @param {string} path @param {object} [body]
 * @param {string} [key] The server makes one change for all requests with the same key.
 * @returns {Promise<any>}
 */
export async function api(method, path, body, key) {
  const isJson = body && !(body instanceof Blob);
  const headers = new Headers({ "Accept-Language": locale });
  if (isJson) headers.set("Content-Type", "application/json");
  if (key) headers.set("Idempotency-Key", key);
  const timer = setTimeout(() => {
    overdue.add(timer);
    redraw();
  }, SLOW_MS);
  let response;
  let answer;
  try {
    if (!navigator.onLine) throw new TypeError("offline");
    response = await fetch(`api/${path}`, {
      method,
      headers,
      body: isJson ? JSON.stringify(body) : /** @type {Blob} */ (body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    // A proxy's error page or a Wi-Fi portal is not JSON, and counts as no answer.
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new ApiError(0, { detail: _("There is no connection just now.") });
  } finally {
    clearTimeout(timer);
    if (overdue.delete(timer)) redraw();
  }
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** A query string without the empty values. @param {Record<string, any>} values */
export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
