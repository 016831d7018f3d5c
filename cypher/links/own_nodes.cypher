MATCH (n:`{{ label }}`) WHERE n[$property] IS NOT NULL
RETURN collect(elementId(n)) AS ids, collect(n[$property]) AS values
