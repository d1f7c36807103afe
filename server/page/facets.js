// The filters beside the results, and the chips of those that are set.

import { byID, element, label, numberText, redraw } from "./dom.js";
import { shownValues } from "./layout.js";

const isRange = (type) => type === "number" || type === "date";

/** @param {string} value @param {string} [type] @returns {string} */
function valueText(value, type) {
  if (type === "bool") return { true: "Yes", false: "No" }[value] ?? value;
  if (!isRange(type) || !value.includes("..")) return value;
  const [from, to] = value.split("..").map((end) => (type === "date" ? end.replace(/-01-01$/, "") : numberText(end)));
  if (!from) return `${type === "date" ? "Before" : "Under"} ${to}`;
  return to ? `${from} to under ${to}` : `${from} and ${type === "date" ? "later" : "over"}`;
}

function choose(app, field, values) {
  const select = new Map(app.state.select).set(field, values);
  if (!values.length) select.delete(field);
  app.change({ select });
}

function toggle(app, field, value) {
  const chosen = app.state.select.get(field) ?? [];
  const others = chosen.filter((other) => other.toLowerCase() !== value.toLowerCase());
  choose(app, field, others.length < chosen.length ? others : [...chosen, value]);
}

const isOpen = (value) => value.selected || value.children?.some(isOpen);

function valueList(app, facet, values) {
  return element("ul", {}, ...values.filter((v) => v.count || v.selected).map((v) => element("li", {},
    element("label", {},
      element("input", { type: "checkbox", name: `${facet.field}=${v.value}`, checked: !!v.selected, onchange: () => toggle(app, facet.field, v.value) }),
      element("span", { title: v.value }, facet.options.separator ? v.value.split(facet.options.separator).at(-1) : valueText(v.value, facet.type)),
      element("small", {}, v.count.toLocaleString("en"))),
    v.children && (isOpen(v) || values.length === 1) && valueList(app, facet, v.children))));
}

function rangeForm(app, { field, type, options }, stats) {
  const custom = app.state.select.get(field)?.find((value) => !options.ranges?.includes(value))?.split("..") ?? [];
  const ends = [["from", stats.min], ["under", stats.max]].map(([end, extreme], i) => element("input", {
    type, step: "any", name: `${field} ${end}`, ariaLabel: `${label(field)} ${end}`, placeholder: extreme ?? end, value: custom[i] ?? "",
  }));
  const onsubmit = (event) => {
    event.preventDefault();
    choose(app, field, ends.some((end) => end.value) ? [ends.map((end) => end.value).join("..")] : []);
  };
  return element("form", { className: `range ${type}`, onsubmit }, ...ends, element("button", { name: `${field} set` }, "Set"));
}

function moreButton(app, { field, options }, stats) {
  const onclick = () => {
    options.limit = stats.omitted ? options.limit + 20 : shownValues;
    app.search();
  };
  return (stats.omitted > 0 || options.limit > shownValues) &&
    element("button", { className: "link", name: `${field} more`, onclick }, stats.omitted ? "Show more" : "Show fewer");
}

/** @param {import("./app.js").App} app @param {Object} result */
export function drawFacets(app, result) {
  redraw(byID("facets"), app.layout.facets.map((facet) => {
    const values = result.facets[facet.field] ?? [], stats = result.facet_stats[facet.field];
    return values.some((v) => v.count || v.selected) && element("fieldset", {},
      element("legend", {}, label(facet.field)), valueList(app, facet, values),
      isRange(facet.type) ? rangeForm(app, facet, stats) : moreButton(app, facet, stats));
  }));
}

/** Chips need no result, so a selection that the server refuses can be removed. @param {import("./app.js").App} app */
export function drawChips(app) {
  const chips = [...app.state.select].flatMap(([field, values]) => values.map((value) => {
    const text = `${label(field)}: ${valueText(value, app.layout.schema.fields?.[field]?.type)}`;
    return element("button", { className: "chip", ariaLabel: `Remove ${text}`, onclick: () => toggle(app, field, value) }, `${text} ×`);
  }));
  const clear = element("button", { className: "link", onclick: () => app.change({ select: new Map() }) }, "Clear all");
  redraw(byID("chips"), [...chips, chips.length > 1 && clear]);
}
