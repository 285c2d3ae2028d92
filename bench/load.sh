#!/usr/bin/env bash
# Times `lakespec run` on one CSV file of each given number of rows, with a heap of 1 GB.
set -euo pipefail
lakespec=$(cd "$(dirname "$0")/.." && pwd)/lakespec
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LAKESPEC_OPTS=-Xmx1g

printf '%12s %8s %10s %10s\n' rows MB append merge
for rows in "$@"; do
  project=$work/$rows
  mkdir -p "$project/in"
  cat >"$project/lake.lake" <<'SPEC'
IMPORT std.medallion;
ENTITY landing.t (id STRING, note STRING, amount STRING, at STRING) FORMAT csv LOCATION 'in';
ENTITY bronze.append (
  id BIGINT NOT NULL, note STRING, amount DECIMAL(9, 2), at TIMESTAMP,
  CONSTRAINT positive EXPECT (amount > 0) ON VIOLATION QUARANTINE
) CONFORM ON VIOLATION QUARANTINE AS SELECT * FROM STREAM landing.t;
ENTITY bronze.merge (id BIGINT, note STRING, amount DECIMAL(9, 2), at TIMESTAMP)
  CONFORM MERGE BY (id) SEQUENCE BY (at) AS SELECT * FROM STREAM landing.t;
SPEC
  # Each key has two events, and one row in a hundred is quarantined.
  awk -v rows="$rows" 'BEGIN {
    print "id,note,amount,at"
    for (i = 0; i < rows; i++)
      printf "%d,\"note, %d\",%d.50,2025-01-0%d 10:00:00\n", i / 2, i, i % 100 - 1, i % 2 + 1
  }' >"$project/in/rows.csv"
  "$lakespec" apply -p "$project" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
  printf '%12d %8d' "$rows" $(($(wc -c <"$project/in/rows.csv") / 1000000))
  for entity in append merge; do
    SECONDS=0
    "$lakespec" run -p "$project" "bronze.$entity" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
    printf ' %8d s' $SECONDS
  done
  echo
done
