// Talks to the server.

const TIMEOUT_MS = 15_000; // venue Wi-Fi more often hangs than fails

/** `status` is 0 where no answer came. */
export class ApiError extends Error {
  constructor(status, { detail, activities = [] }) {
    super(detail);
    this.status = status;
    this.activities = activities;
  }

  /** Whether the same request may succeed later. */
  get isTransient() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** Sends an object as JSON and a file as it is. Throws an ApiError unless the request succeeds. */
export async function api(method, path, body) {
  const isJson = body && !(body instanceof Blob);
  let response;
  let answer;
  try {
    if (!navigator.onLine) throw new TypeError("offline");
    response = await fetch(`api/${path}`, {
      method,
      headers: isJson ? { "Content-Type": "application/json" } : {},
      body: isJson ? JSON.stringify(body) : body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    // A proxy's error page or a Wi-Fi portal is not JSON, and counts as no answer.
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new ApiError(0, { detail: "There is no connection just now." });
  }
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

/** A query string without the empty values. */
export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
