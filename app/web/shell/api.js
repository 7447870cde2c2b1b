/** The public HTTP API. The key is kept for this tab only, and never goes into an address. */

const KEPT = "nucleate-key";

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if there was no answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export function storedKey() {
  return sessionStorage.getItem(KEPT);
}

/** @param {string | null} key */
export function storeKey(key) {
  if (key) sessionStorage.setItem(KEPT, key);
  else sessionStorage.removeItem(KEPT);
}

/** @param {string} name @param {Record<string, string | number>} query @param {RequestInit} options */
export async function request(name, query, options = {}) {
  const key = storedKey();
  const search = new URLSearchParams(Object.entries(query).map(([field, value]) => [field, String(value)]));
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(`v1/${name}?${search}`, { ...options, headers }).catch(() => {
    throw new ApiError("The server does not answer.", 0);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(problem.detail ?? `The server answered ${response.status}.`, response.status);
}

/** @param {string} name @param {Record<string, string | number>} query @returns {Promise<any>} */
export async function get(name, query = {}) {
  return (await request(name, query)).json();
}

/** @param {string} name @param {string} space @param {object} body @returns {Promise<any>} */
export async function post(name, space, body) {
  return (await request(name, { space }, { method: "POST", body: JSON.stringify(body) })).json();
}

/** A command that the space rejects throws, as one that the server refuses does. @param {Receipt} receipt */
export function accepted(receipt) {
  if (receipt.rejected.length) throw new ApiError(receipt.rejected[0].reason, 409);
  return receipt;
}

/** @param {Place} place @param {string} name @param {object} body */
export async function command(place, name, body) {
  accepted(await post(name, place.space, body));
  place.changed();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
