// A relationship that the successor has already been given is not made twice.
UNWIND $links AS id
MATCH (a)-[r]->(b) WHERE elementId(r) = id
WITH r, coalesce($successors[elementId(a)], elementId(a)) AS a, coalesce($successors[elementId(b)], elementId(b)) AS b
MATCH (source) WHERE elementId(source) = a
MATCH (target) WHERE elementId(target) = b
WITH collect({r: r, source: source, target: target, type: type(r), values: properties(r), is_new: NOT EXISTS {
  (source)-[twin]->(target) WHERE type(twin) = type(r) AND properties(twin) = properties(r)
}}) AS moves
FOREACH (r IN [move IN moves | move.r] | DELETE r)
WITH moves
UNWIND moves AS move
WITH move, move.source AS source, move.target AS target WHERE move.is_new
CREATE (source)-[moved:$(move.type)]->(target)
SET moved = move.values
