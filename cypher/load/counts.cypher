CALL () {
  MATCH (c:FcaConcept {lattice: $lattice})
  RETURN count(c) AS concept_count, sum(COUNT { (c)-[:SUBCONCEPT_OF]->() }) AS cover_count
}
CALL () {
  MATCH (a:FcaAttribute {lattice: $lattice})
  RETURN count(a) AS attribute_count, sum(COUNT { (a)<-[:HAS]-() }) AS degrees
}
CALL () {
  MATCH (s:FcaConstraintSet {lattice: $lattice})
  RETURN sum(abs(s.concept_count - COUNT { (s)<-[:SATISFIES]-(:FcaConcept) })) AS lacking_set_members
}
RETURN concept_count, cover_count, attribute_count, lacking_set_members,
       // Degrees are known without reading a relationship, but an analyst's own HAS counts among them.
       CASE WHEN degrees = $crosses THEN degrees
            ELSE COUNT { (:FcaAttribute {lattice: $lattice})<-[:HAS]-(:FcaObject) } END AS cross_count,
       COUNT { (:FcaObject {lattice: $lattice}) } AS object_count, COUNT { (:FcaRule {lattice: $lattice}) } AS rule_count,
       COUNT { (:FcaFinding {lattice: $lattice}) } AS finding_count,
       COUNT { (:FcaSegment {lattice: $lattice}) } AS segment_count,
       COUNT { (:FcaFactor {lattice: $lattice}) } AS factor_count,
       COUNT { (:FcaTagger {lattice: $lattice}) } AS tagger_count,
       COUNT { (:FcaSegment {lattice: $lattice})<-[:MEMBER_OF]-(:FcaObject) }
         + COUNT { (:FcaFactor {lattice: $lattice})<-[:MEMBER_OF]-(:FcaObject) } AS membership_count
