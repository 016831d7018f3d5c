UNWIND range(0, size($name) - 1) AS i
CREATE (:FcaAttribute {lattice: $lattice, name: $name[i], column: $column[i], value: $value[i]})
