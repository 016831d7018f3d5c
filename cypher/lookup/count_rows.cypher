// The line ROWS stands for another statement.
CALL () {
ROWS
}
RETURN count(*) AS rows
