// The old node gives them up first, for the sake of users' uniqueness constraints. A newer value stays.
UNWIND $nodes AS node
MATCH (old) WHERE elementId(old) = node.id
MATCH (new) WHERE elementId(new) = $successors[node.id]
WITH old, new, node, [name IN node.properties | {name: coalesce($renamed[name], name), value: old[name]}] AS values
WITH collect({old: old, new: new, node: node, values: values}) AS moves
UNWIND moves AS move
WITH move.old AS old, move.new AS new, move.node AS node, move.values AS values
FOREACH (name IN node.properties | REMOVE old[name])
REMOVE old:$(node.labels)
FOREACH (each IN values | SET new[each.name] = coalesce(new[each.name], each.value))
SET new:$(node.labels)
