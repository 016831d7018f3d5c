// Each tab of Browser reads the favourites once, and later writes its own list over the stored one. This runs before
// Browser does, and keeps the entries that the tab has never seen. One that it has seen and now omits was deleted.
(() => {
  const stored = (key) => JSON.parse(localStorage.getItem(key)) ?? [];
  const seen = new Map(["neo4j.folders", "neo4j.documents"].map((key) => [key, new Set(stored(key).map((entry) => entry.id))]));
  const setItem = Storage.prototype.setItem;
  Storage.prototype.setItem = function (key, text) {
    if (this !== localStorage || !seen.has(key)) return setItem.call(this, key, text);
    const own = JSON.parse(text), ids = seen.get(key);
    for (const entry of own) ids.add(entry.id);
    return setItem.call(this, key, JSON.stringify([...own, ...stored(key).filter((entry) => !ids.has(entry.id))]));
  };
})();
