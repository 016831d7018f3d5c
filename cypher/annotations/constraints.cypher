SHOW CONSTRAINTS YIELD name, entityType, labelsOrTypes, properties
WHERE entityType = 'NODE' AND NOT name STARTS WITH 'fca_'
RETURN labelsOrTypes[0] AS label, properties
