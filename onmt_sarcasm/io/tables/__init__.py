"""Files whose texts are in one column: CSV, TSV, JSON Lines and Excel."""
