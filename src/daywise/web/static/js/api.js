// Talks to the server.

const PATIENCE = 15_000;

/** `status` is 0 where no answer came. */
export class Refusal extends Error {
  constructor(status, { detail, activities = [] }) {
    super(detail);
    Object.assign(this, { status, activities });
  }

  /** Whether the same request may succeed later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export async function api(method, path, body) {
  const isJson = body && !(body instanceof Blob);
  let response, answer;
  try {
    if (!navigator.onLine) throw new TypeError("offline");
    response = await fetch(`api/${path}`, {
      method,
      headers: isJson ? { "Content-Type": "application/json" } : {},
      body: isJson ? JSON.stringify(body) : body,
      signal: AbortSignal.timeout(PATIENCE),
    });
    // A proxy's error page or a Wi-Fi portal is not JSON, and counts as no answer.
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Refusal(0, { detail: "There is no connection just now." });
  }
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
