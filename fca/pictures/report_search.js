// Answers a search from the table that is packed into the page; see search_index.py. Names are only ever set as text.
const index = JSON.parse(document.querySelector("#index").textContent);
const MOST_CHOICES = 30, MOST_TRAITS = 5, LEAST_LIFT = 1.2;
const BYTES = Math.ceil(index.size / 8), isSample = index.size < index.total;
const ONES = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll("0", "").length);
const WORD = /[\p{L}\p{N}]/u;
const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
const spellings = index.attributes.map(plain);

// What may be typed for each attribute: its name, or its value alone if that is a word which no other attribute has.
const byName = new Map(spellings.map((name, number) => [name, number]));
const byValue = new Map();
spellings.forEach((name, number) => {
  const value = name.slice(name.indexOf("=") + 1);
  if (/^[^<>]*=/.test(name) && /\p{L}/u.test(value)) byValue.set(value, byValue.has(value) ? undefined : number);
});

let crosses;
async function unpackTable() {
  const packed = Uint8Array.from(atob(index.crosses), (character) => character.charCodeAt(0));
  crosses = new Uint8Array(await new Response(new Response(packed).body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
}
const holders = (attribute) => crosses.subarray(attribute * BYTES, (attribute + 1) * BYTES);
const holdersOfAll = (attributes) => attributes.map(holders).reduce((a, b) => a.map((byte, at) => byte & b[at]));
function countInBoth(a, b) {
  let count = 0;
  for (let at = 0; at < BYTES; at++) count += ONES[a[at] & b[at]];
  return count;
}

// The attributes that a text names, however it separates them, and the words that are left over.
function parse(typed) {
  const text = typed.replace(/\(\+[\d,]+ more\)/g, "").replace(/\s+/g, " ");
  const attributes = new Set(), words = [];
  for (let start = 0; start < text.length; ) {
    const [attribute, end] = longestName(text, start);
    const word = text.slice(start).match(/^[^\s,;"'[\]{}]*/)[0];
    if (attribute !== undefined) attributes.add(attribute);
    else if (WORD.test(word) && word !== "and") words.push(word);
    start = end ?? start + Math.max(word.length, 1);
  }
  return { attributes: [...attributes], words };
}

function longestName(text, start) {
  if (text[start] === " ") return [];
  for (let end = text.length; end > start; end--) {
    if (!/^($|[\s,;"'\]}]|\.$)/.test(text.slice(end, end + 2))) continue;
    const piece = text.slice(start, end), attribute = byName.get(plain(piece)) ?? byValue.get(plain(piece));
    // Of names that differ only in case, the one that was typed.
    if (attribute !== undefined) return [index.attributes.includes(piece) ? index.attributes.indexOf(piece) : attribute, end];
  }
  return [];
}

// Only at the start of a word, so that "male" is not found in "female".
function startsWord(name, word) {
  for (let at = name.indexOf(word); at >= 0; at = name.indexOf(word, at + 1)) {
    if (at === 0 || !WORD.test(name[at - 1])) return true;
  }
  return false;
}

function matching(names, words) {
  const wanted = words.map(plain);
  return [...names.keys()].filter((number) => wanted.every((word) => startsWord(plain(names[number]), word)));
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
const figures = (count) => Math.round(count).toLocaleString("en");
const percent = (share) => `${+(100 * share).toFixed(share > 0.02 && share < 0.98 ? 0 : 2)}%`;
const chips = (names) => names.flatMap((name) => [element("bdi", "", name), " "]);
const namesOf = (attributes) => attributes.map((number) => index.attributes[number]);

// The answer's elements, and a test of whether a ranked concept fits the search. `search` starts another.
function answer(text, keys, search) {
  const key = text.trim().toLowerCase();
  if (key.length > 5 && keys.some((each) => each.startsWith(key))) return { parts: [], fits: (own) => own.startsWith(key) };
  const { attributes, words } = parse(text);
  const parts = attributes.length ? aboutGroup(attributes) : [];
  const hasAll = (own) => attributes.every((each) => own.includes(each));
  if (!words.length) return { parts, fits: (_, own) => hasAll(own) };

  let similar = matching(index.attributes, words);
  // For age=22, offer the ranges of age.
  if (!similar.length) similar = matching(index.attributes, words.map((word) => word.split(/[=<>]/)[0] || word));
  const quoted = `“${words.join(" ")}”`;
  if (similar.length) parts.push(...choices(`Values like ${quoted}, with their rows in the whole table:`, similar, attributes, search));
  if (!similar.length) {
    const ignored = attributes.length ? " It is not counted above." : " Check the spelling, or type a column’s name to see its values.";
    parts.push(element("p", "", `This page knows no value by the name ${quoted}.${ignored}`));
  }
  return { parts, fits: (_, own) => hasAll(own) && similar.some((each) => own.includes(each)) };
}

function choices(heading, similar, chosen, search) {
  const buttons = similar.slice(0, MOST_CHOICES).map((attribute) => {
    const button = element("button", "", element("bdi", "", index.attributes[attribute]), ` · ${figures(index.supports[attribute])}`);
    button.addEventListener("click", () => search(namesOf([...chosen, attribute]).join(", ")));
    return button;
  });
  const more = similar.length > MOST_CHOICES ? [`and ${figures(similar.length - MOST_CHOICES)} more`] : [];
  return [element("p", "", heading), element("p", "choices", ...buttons, ...more)];
}

function aboutGroup(attributes) {
  const bits = holdersOfAll(attributes), found = countInBoth(bits, bits), names = element("span", "names", ...chips(namesOf(attributes)));
  const isExact = !isSample || attributes.length === 1;
  const count = attributes.length === 1 ? index.supports[attributes[0]] : (found * index.total) / index.size;
  if (!count) {
    const alone = attributes.map((each) => `${index.attributes[each]}: ${figures(index.supports[each])}`).join("; ");
    const nobody = isExact ? "No row has " : `None of the ${figures(index.size)} sampled rows has `;
    return [element("p", "count", nobody, names), element("p", "", `Rows with each alone: ${alone}.`)];
  }
  const amount = isExact ? figures(count) : `About ${figures(+count.toPrecision(2))}`;
  const parts = [element("p", "count", `${amount} of ${figures(index.total)} rows (${percent(count / index.total)}) ${count === 1 ? "has" : "have"} `, names)];
  const traits = found > 1 ? traitsOf(bits, found, attributes) : [];
  if (traits.length) parts.push(element("p", "note", "How they differ from all rows. This is not tested against chance."), element("ul", "sentences", ...traits));
  return parts;
}

// The target, and then the attributes that are most clearly commoner in the group.
function traitsOf(bits, size, named) {
  const traits = index.attributes.map((name, attribute) => {
    const rate = countInBoth(bits, holders(attribute)) / size, base = index.supports[attribute] / index.total;
    return { name, attribute, rate, base, excess: name === index.target ? Infinity : (rate - base) / Math.sqrt(base * (1 - base)) };
  });
  const stands = ({ name, rate, base }) => name === index.target || (rate > base && rate >= Math.min(LEAST_LIFT * base, 1));
  const telling = traits.filter((each) => stands(each) && !named.includes(each.attribute)).sort((a, b) => b.excess - a.excess);
  return telling.slice(0, MOST_TRAITS).map(({ name, rate, base }) => {
    const length = element("span", ""), mark = element("i", "");
    length.style.width = `${100 * rate}%`;
    mark.style.left = `${100 * base}%`;
    const says = element("span", "", `${percent(rate)} have `, element("bdi", "", name), `, against ${percent(base)} of all.`);
    return element("li", "", says, element("span", "gauge", element("span", "bar", length, mark)));
  });
}
