-- lakespec: plan, format '1'
-- lakespec: expects 'main.r.reader' to be '3f330839cc685a21'
-- lakespec: expects 'main.old' to be 'absent'
-- lakespec: expects 'main.r.child' to be 'a9b108456029f801'
-- lakespec: expects 'main.r.gone' to be 'fa75d9830d6fe12e'
-- lakespec: expects 'main.r.parent' to be '2de43d5780b08dbe'
-- lakespec: expects 'main.old.v' to be 'db8503e06047801f'
-- lakespec: expects 'main.r.moves' to be 'f53ecd641f3c78e5' at 's3://b/1'
-- lakespec: expects 'main.r.tight' to be 'f53ecd641f3c78e5'
-- lakespec: expects 'main.r.v' to be 'db8503e06047801f'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'
-- lakespec: needs consent to 'data-loss' for 'main.r.child'
-- lakespec: needs consent to 'relocate' for 'main.r.moves'
-- lakespec: needs consent to 'rewrite' for 'main.r.parent'
-- lakespec: needs consent to 'data-loss' for 'main.r.gone'
-- main.r.reader needs a full refresh: the stored rows or columns of main.r.tight change under its stream

-- lakespec: stop on any row, since in 'main.r.tight' 'stored values do not fit `a INT NOT NULL` as they are'
SELECT * FROM main.r.tight
WHERE a IS NULL
LIMIT 5;

-- lakespec: stop on any row, since in 'main.r.tight' 'stored values do not fit `b INT NOT NULL` as they are'
SELECT * FROM main.r.tight
WHERE (a + 1) IS NULL
LIMIT 5;

-- main.r.reader: note that it needs a full refresh
ALTER TABLE main.r.reader SET TBLPROPERTIES (
  'lakespec.refresh' = 'the stored rows or columns of main.r.tight change under its stream'
);

-- main.old: revoke USE SCHEMA for a [breaks-readers]
REVOKE USE SCHEMA ON SCHEMA main.old FROM `a`;

ALTER SCHEMA main.old SET DBPROPERTIES ('lakespec.governs.grant' = '[]');

-- main.r.child: revoke SELECT for b [breaks-readers]
REVOKE SELECT ON TABLE main.r.child FROM `b`;

ALTER TABLE main.r.child SET TBLPROPERTIES ('lakespec.governs.grant' = '[["SELECT","a"]]');

-- main.r.child: take off tag pii = 'yes' on secret
ALTER TABLE main.r.child ALTER COLUMN secret UNSET TAGS ('pii');

ALTER TABLE main.r.child SET TBLPROPERTIES ('lakespec.governs.tag' = '[]');

-- main.r.gone: take off tag pii = 'yes' on email
ALTER TABLE main.r.gone ALTER COLUMN email UNSET TAGS ('pii');

ALTER TABLE main.r.gone SET TBLPROPERTIES ('lakespec.governs.tag' = '[]');

-- main.r.parent: take off tag team = 'a', tag kind = 'key' on id
ALTER TABLE main.r.parent UNSET TAGS ('team');

ALTER TABLE main.r.parent ALTER COLUMN id UNSET TAGS ('kind');

ALTER TABLE main.r.parent SET TBLPROPERTIES ('lakespec.governs.tag' = '[]');

-- main.r.child: take off foreign key child_parent_fk
ALTER TABLE main.r.child DROP CONSTRAINT IF EXISTS child_parent_fk;

ALTER TABLE main.r.child SET TBLPROPERTIES ('lakespec.governs.foreign_key' = '[]');

-- main.r.parent: take off primary key parent_pk
ALTER TABLE main.r.parent DROP CONSTRAINT IF EXISTS parent_pk;

ALTER TABLE main.r.parent SET TBLPROPERTIES ('lakespec.governs.primary_key' = '[]');

-- main.old.v: drop view [breaks-readers]
DROP VIEW main.old.v;

-- main.r.child: drop column secret [data-loss, breaks-readers]
ALTER TABLE main.r.child DROP COLUMN secret;

-- main.r.moves: location: s3://b/1 → s3://b/2 [downtime, breaks-readers]
--   copy by INSERT, verify, switch; its history stays behind
--   s3://b/1 stays
CREATE TABLE main.r.moves__lakespec (
  a INT
)
USING DELTA
LOCATION 's3://b/2'
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'l',
  'lakespec.copyOf' = 'main.r.moves'
);

INSERT OVERWRITE main.r.moves__lakespec BY NAME
SELECT * FROM main.r.moves;

SELECT assert_true((SELECT count(*) FROM main.r.moves) = (SELECT count(*) FROM main.r.moves__lakespec));

DROP TABLE main.r.moves;

ALTER TABLE main.r.moves__lakespec RENAME TO main.r.moves;

ALTER TABLE main.r.moves UNSET TBLPROPERTIES IF EXISTS ('lakespec.copyOf');

-- main.r.parent: rewrite through a copy; rows that others write meanwhile may be lost [downtime, breaks-readers]
--   column id: INT → BIGINT
CREATE TABLE main.r.parent__lakespec (
  id BIGINT NOT NULL
)
USING DELTA
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'l',
  'lakespec.copyOf' = 'main.r.parent'
);

INSERT INTO main.r.parent__lakespec BY NAME
SELECT CAST(id AS BIGINT) AS id
FROM main.r.parent;

SELECT assert_true((SELECT count(*) FROM main.r.parent) = (SELECT count(*) FROM main.r.parent__lakespec));

-- The table is empty from here to the next INSERT.
CREATE OR REPLACE TABLE main.r.parent (
  id BIGINT NOT NULL
)
USING DELTA
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'l',
  'lakespec.pending' = 'main.r.parent__lakespec'
);

INSERT INTO main.r.parent BY NAME
SELECT * FROM main.r.parent__lakespec WHERE NOT EXISTS (SELECT 1 FROM main.r.parent);

ALTER TABLE main.r.parent UNSET TBLPROPERTIES IF EXISTS ('lakespec.pending');

DROP TABLE main.r.parent__lakespec;

-- main.r.tight: column a: set NOT NULL [data-dependent]
ALTER TABLE main.r.tight ALTER COLUMN a SET NOT NULL;

-- main.r.tight: add column b INT NOT NULL, filled with a + 1 [data-dependent]
ALTER TABLE main.r.tight SET TBLPROPERTIES ('lakespec.filling' = 'b');

ALTER TABLE main.r.tight ADD COLUMNS (b INT);

UPDATE main.r.tight SET b = a + 1 WHERE b IS NULL;

ALTER TABLE main.r.tight ALTER COLUMN b SET NOT NULL;

ALTER TABLE main.r.tight UNSET TBLPROPERTIES IF EXISTS ('lakespec.filling');

-- main.r.v: replace view
CREATE OR REPLACE VIEW main.r.v
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'l'
)
AS
SELECT 2 AS n;

-- main.r.gone: drop table [data-loss, breaks-readers]
DROP TABLE main.r.gone;

-- main.r.parent: put on primary key parent_pk
ALTER TABLE main.r.parent ADD CONSTRAINT parent_pk PRIMARY KEY (id);

ALTER TABLE main.r.parent SET TBLPROPERTIES ('lakespec.governs.primary_key' = '[["parent_pk","id"]]');

-- main.r.child: put on foreign key child_parent_fk
ALTER TABLE main.r.child DROP CONSTRAINT IF EXISTS child_parent_fk;

ALTER TABLE main.r.child ADD CONSTRAINT child_parent_fk FOREIGN KEY (parent) REFERENCES main.r.parent (id);

ALTER TABLE main.r.child SET TBLPROPERTIES ('lakespec.governs.foreign_key' = '[["child_parent_fk","main.r.parent","parent","id"]]');

-- main.r.parent: put on tag team = 'b', tag kind = 'key' on id
ALTER TABLE main.r.parent SET TAGS ('team' = 'b');

ALTER TABLE main.r.parent ALTER COLUMN id SET TAGS ('kind' = 'key');

ALTER TABLE main.r.parent SET TBLPROPERTIES ('lakespec.governs.tag' = '[["","team","b"],["id","kind","key"]]');

-- main.r.v: grant SELECT for a
GRANT SELECT ON VIEW main.r.v TO `a`;

ALTER VIEW main.r.v SET TBLPROPERTIES ('lakespec.governs.grant' = '[["SELECT","a"]]');
