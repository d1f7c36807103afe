// Calls to the server. Paths are relative, so the page works under any prefix.

const keyName = `zonal key ${location.pathname}`;

/** @param {string} key */
export const keepKey = (key) => sessionStorage.setItem(keyName, key);

/** @returns {boolean} */
export const hasKey = () => sessionStorage.getItem(keyName) !== null;

// Integers past 2^53 keep their digits.
const exactly = (_, value, context) => (Number.isInteger(value) && !Number.isSafeInteger(value) && context ? context.source : value);

/** Throws an Error with the server's code and position. @param {string} path @param {Object} [body] @param {AbortSignal} [signal] */
export async function call(path, body, signal) {
  const headers = hasKey() ? { Authorization: `Bearer ${encodeKey(sessionStorage.getItem(keyName))}` } : {};
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body), signal });
  const answer = JSON.parse(await response.text(), exactly);
  if (!response.ok) throw Object.assign(new Error(), answer.error);
  return answer;
}

// No real key holds these characters, and fetch would throw on them.
const encodeKey = (key) => key.trim().replace(/[^!-~]/g, "?");
