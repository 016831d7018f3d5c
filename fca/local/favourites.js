// Browser keeps favourites in its own origin's storage. This page shares that origin, so it can add them.
async function addFavourites(name) {
  if (!/^[0-9a-f]+$/.test(name)) return;
  const { folder, scripts } = await (await fetch(`favourites/${name}.json`)).json();
  const id = `fca-graph ${folder}`;
  const add = (key, entries) => {
    const stored = JSON.parse(localStorage.getItem(key)) ?? [];
    // One that is there already may have been edited.
    const missing = entries.filter((entry) => !stored.some((other) => other.id === entry.id));
    localStorage.setItem(key, JSON.stringify([...stored, ...missing]));
  };
  add("neo4j.folders", [{ id, name: folder }]);
  add("neo4j.documents", Object.entries(scripts).map(([file, content]) => ({ id: `${id} ${file}`, folder: id, content })));
}

addFavourites(location.hash.slice(1)).finally(() => location.replace(`./${location.search}`));
