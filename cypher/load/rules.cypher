// $premise and $conclusion give each rule's attributes as positions in $attributes.
WITH COLLECT {
  UNWIND $attributes AS name
  MATCH (a:FcaAttribute {lattice: $lattice, name: name}) USING INDEX SEEK a:FcaAttribute(lattice, name)
  RETURN a
} AS attributes
UNWIND range(0, size($key) - 1) AS i
MATCH (c:FcaConcept {lattice: $lattice, key: $key[i]}) USING INDEX SEEK c:FcaConcept(lattice, key)
CREATE (r:FcaRule {
  lattice: $lattice, kind: $kind[i], caption: $caption[i],
  premise: [position IN $premise[i] | $attributes[position]],
  conclusion: [position IN $conclusion[i] | $attributes[position]],
  support: $support[i], confidence: $confidence[i], lift: $lift[i]
})-[:RULE_OF]->(c)
FOREACH (a IN [position IN $premise[i] | attributes[position]] | CREATE (a)-[:PREMISE_OF]->(r))
// A rule that no object supports concludes every attribute, and is no evidence for any.
FOREACH (a IN [position IN $conclusion[i] WHERE $support[i] > 0 | attributes[position]] | CREATE (r)-[:CONCLUDES]->(a))
