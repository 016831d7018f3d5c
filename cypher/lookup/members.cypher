// The ids of a lattice's nodes, by label. Whatever uses one checks again that it is such a node.
RETURN COLLECT { MATCH (n:FcaRule {lattice: $lattice}) RETURN elementId(n) } AS FcaRule,
       COLLECT { MATCH (n:FcaObject {lattice: $lattice}) RETURN elementId(n) } AS FcaObject,
       COLLECT { MATCH (n:FcaConcept {lattice: $lattice}) RETURN elementId(n) } AS FcaConcept,
       COLLECT { MATCH (n:FcaAttribute {lattice: $lattice}) RETURN elementId(n) } AS FcaAttribute
