// All that the visitor has chosen lives in the URL.

export const pageSize = 12;
export const lastPage = Math.floor(10000 / pageSize);

/**
 * @typedef {Object} State
 * @property {string} q @property {boolean} syntax @property {boolean} tune @property {string} sort @property {number} page
 * @property {string} model @property {?number} blend @property {Map<string, string[]>} select @property {Map<string, number>} weights
 */

/** @returns {State} */
export function readState() {
  const url = new URLSearchParams(location.search);
  const state = {
    q: url.get("q") ?? "", syntax: url.has("syntax"), tune: url.has("tune"), sort: url.get("sort") ?? "",
    page: Math.min(Math.max(parseInt(url.get("page")) || 1, 1), lastPage),
    model: url.get("model") ?? "", blend: url.has("blend") ? Number(url.get("blend")) : null, select: new Map(), weights: new Map(),
  };
  for (const [name, value] of url) {
    if (name.startsWith("f.")) state.select.set(name.slice(2), url.getAll(name));
    if (name.startsWith("w.")) state.weights.set(name.slice(2), Number(value));
  }
  return state;
}

/** @param {State} state @param {boolean} isNewStep whether Back should return to the state before */
export function writeState(state, isNewStep) {
  const url = new URLSearchParams();
  for (const name of ["q", "sort", "model"]) if (state[name]) url.set(name, state[name]);
  for (const name of ["syntax", "tune"]) if (state[name]) url.set(name, "1");
  for (const [field, values] of state.select) for (const value of values) url.append(`f.${field}`, value);
  for (const [zone, weight] of state.weights) url.set(`w.${zone}`, weight);
  if (state.blend !== null) url.set("blend", state.blend);
  if (state.page > 1) url.set("page", state.page);
  const search = url.toString() && `?${url}`;
  if (search !== location.search) history[isNewStep ? "pushState" : "replaceState"](null, "", location.pathname + search);
}

/** @param {State} state @param {import("./layout.js").Layout} layout @returns {Object} a search request */
export function requestFor(state, layout) {
  return {
    [state.syntax ? "query" : "text"]: state.q,
    typing: !state.syntax && /\S$/.test(state.q),
    select: Object.fromEntries(state.select),
    facets: layout.facets.map((facet) => facet.field),
    facet_options: Object.fromEntries(layout.facets.map((facet) => [facet.field, facet.options])),
    sort: state.sort ? [state.sort] : [],
    limit: pageSize, offset: (state.page - 1) * pageSize,
    ranking: { weights: Object.fromEntries(state.weights), model: state.model || undefined, blend: state.blend ?? undefined },
    highlight: true, explain: state.tune,
  };
}
