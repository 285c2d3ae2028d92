#!/bin/sh
# How the files of this folder were made: freeze.sh LAUNCHER NEW_FOLDER, with the launcher of the release.
# They are never made again, since they stand for the lakes that users of that release have.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2/inbox"
cd "$2"
cp "$here/lake.lake" .
printf 'id,email,amount,at\n1,a@example.com,10,2025-01-01 10:00:00\n2,b@example.com,-1,2025-01-01 10:30:00\n' >inbox/1.csv
touch -d 2025-01-01T12:00:00Z inbox/1.csv
"$1" up
printf 'id,email,amount,at\n1,a@example.com,20,2025-01-01 11:30:00\n' >inbox/2.csv
touch -d 2025-01-02T12:00:00Z inbox/2.csv
"$1" run
cp -R generated "$here"
cp "$here/changed.txt" lake.lake
"$1" plan --format sql --out "$here/change.sql"
tar --format=posix -czf "$here/lake.tar.gz" --exclude='*.log' --exclude=.cache --exclude=lock inbox .lakespec
