-- lakespec: plan, format '1'
-- lakespec: expects 'r.moved' to be '636cab39296fa0ea' at 's3://l/old'
-- lakespec: expects 'r.rewritten' to be 'e0dce6b230405706'
-- lakespec: expects 'r.gone' to be '22b559d80e86a0fa'
-- lakespec: expects 'r.swapped' to be '62f9bc8b2adca813'
-- lakespec: expects 'r.gone__mask_email_646966f2' to be 'absent'
-- lakespec: expects 'r.swapped__mask_note_722f59f7' to be 'absent'
-- lakespec: expects 'r.swapped__mask_password_b41e5e75' to be 'absent'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'
-- lakespec: needs consent to 'relocate' for 'r.moved'
-- lakespec: needs consent to 'rewrite' for 'r.rewritten'
-- lakespec: needs consent to 'data-loss' for 'r.gone'

-- r.moved: hide its rows from all but you, while its masks and row filter are off [downtime]
DECLARE OR REPLACE VARIABLE lakespec_seal STRING;

SET VAR lakespec_seal = format_string(
  'CREATE OR REPLACE FUNCTION r.moved__seal() RETURNS BOOLEAN RETURN current_user() = CAST(X\'%s\' AS STRING)',
  hex(current_user())
);

EXECUTE IMMEDIATE lakespec_seal;

ALTER TABLE r.moved SET TBLPROPERTIES ('lakespec.sealed' = 'r.moved__seal');

ALTER TABLE r.moved SET ROW FILTER r.moved__seal ON ();

-- r.rewritten: hide its rows from all but you, while its masks and row filter are off [downtime]
DECLARE OR REPLACE VARIABLE lakespec_seal STRING;

SET VAR lakespec_seal = format_string(
  'CREATE OR REPLACE FUNCTION r.rewritten__seal() RETURNS BOOLEAN RETURN current_user() = CAST(X\'%s\' AS STRING)',
  hex(current_user())
);

EXECUTE IMMEDIATE lakespec_seal;

ALTER TABLE r.rewritten SET TBLPROPERTIES ('lakespec.sealed' = 'r.rewritten__seal');

ALTER TABLE r.rewritten SET ROW FILTER r.rewritten__seal ON ();

ALTER TABLE r.rewritten ALTER COLUMN email DROP MASK;

-- r.moved: location: s3://l/old → s3://l/new [downtime, breaks-readers]
--   copy by INSERT, verify, switch; its history stays behind
--   s3://l/old stays
CREATE TABLE r.moved__lakespec (
  region STRING
)
USING DELTA
LOCATION 's3://l/new'
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.sealed' = 'r.moved__seal',
  'lakespec.copyOf' = 'r.moved'
);

ALTER TABLE r.moved__lakespec SET ROW FILTER r.moved__seal ON ();

INSERT OVERWRITE r.moved__lakespec BY NAME
SELECT * FROM r.moved;

SELECT assert_true((SELECT count(*) FROM r.moved) = (SELECT count(*) FROM r.moved__lakespec));

DROP TABLE r.moved;

ALTER TABLE r.moved__lakespec RENAME TO r.moved;

ALTER TABLE r.moved UNSET TBLPROPERTIES IF EXISTS ('lakespec.copyOf');

-- r.rewritten: rewrite through a copy; rows that others write meanwhile may be lost [downtime, breaks-readers]
--   column id: INT → BIGINT
CREATE TABLE r.rewritten__lakespec (
  id    BIGINT NOT NULL,
  email STRING
)
USING DELTA
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.sealed' = 'r.rewritten__seal',
  'lakespec.copyOf' = 'r.rewritten'
);

ALTER TABLE r.rewritten__lakespec SET ROW FILTER r.rewritten__seal ON ();

INSERT INTO r.rewritten__lakespec BY NAME
SELECT CAST(id AS BIGINT) AS id, email
FROM r.rewritten;

SELECT assert_true((SELECT count(*) FROM r.rewritten) = (SELECT count(*) FROM r.rewritten__lakespec));

-- The table is empty from here to the next INSERT.
CREATE OR REPLACE TABLE r.rewritten (
  id    BIGINT NOT NULL,
  email STRING
)
USING DELTA
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.sealed' = 'r.rewritten__seal',
  'lakespec.pending' = 'r.rewritten__lakespec'
);

INSERT INTO r.rewritten BY NAME
SELECT * FROM r.rewritten__lakespec WHERE NOT EXISTS (SELECT 1 FROM r.rewritten);

ALTER TABLE r.rewritten UNSET TBLPROPERTIES IF EXISTS ('lakespec.pending');

DROP TABLE r.rewritten__lakespec;

-- r.gone: drop table [data-loss, breaks-readers]
DROP TABLE r.gone;

-- r.moved: set row filter; show its rows again
CREATE FUNCTION IF NOT EXISTS r.moved__filter_a93c7dbb(region STRING)
RETURNS BOOLEAN
RETURN is_member(region);

ALTER TABLE r.moved SET ROW FILTER r.moved__filter_a93c7dbb ON (region);

ALTER TABLE r.moved SET TBLPROPERTIES ('lakespec.governs.row_filter' = '[["r.moved__filter_a93c7dbb","region"]]');

ALTER TABLE r.moved UNSET TBLPROPERTIES IF EXISTS ('lakespec.sealed');

DROP FUNCTION IF EXISTS r.moved__seal;

-- r.rewritten: set mask of email; show its rows again
CREATE FUNCTION IF NOT EXISTS r.rewritten__mask_email_ce2ae29a(email STRING)
RETURNS STRING
RETURN IF(is_member('hr'), email, NULL);

ALTER TABLE r.rewritten ALTER COLUMN email SET MASK r.rewritten__mask_email_ce2ae29a;

ALTER TABLE r.rewritten DROP ROW FILTER;

ALTER TABLE r.rewritten SET TBLPROPERTIES ('lakespec.governs.mask' = '[["r.rewritten__mask_email_ce2ae29a","email"]]');

ALTER TABLE r.rewritten UNSET TBLPROPERTIES IF EXISTS ('lakespec.sealed');

DROP FUNCTION IF EXISTS r.rewritten__seal;

-- r.swapped: set mask of password; drop mask of note, so that every reader sees what was hidden
CREATE FUNCTION IF NOT EXISTS r.swapped__mask_password_51fde179(password STRING)
RETURNS STRING
RETURN CAST(NULL AS STRING);

ALTER TABLE r.swapped ALTER COLUMN password SET MASK r.swapped__mask_password_51fde179;

ALTER TABLE r.swapped ALTER COLUMN note DROP MASK;

ALTER TABLE r.swapped SET TBLPROPERTIES ('lakespec.governs.mask' = '[["r.swapped__mask_\\u0070assword_51fde179","\\u0070assword"]]');

-- r.gone__mask_email_646966f2: drop function
DROP FUNCTION IF EXISTS r.gone__mask_email_646966f2;

-- r.swapped__mask_note_722f59f7: drop function
DROP FUNCTION IF EXISTS r.swapped__mask_note_722f59f7;

-- r.swapped__mask_password_b41e5e75: drop function
DROP FUNCTION IF EXISTS r.swapped__mask_password_b41e5e75;

-- r.swapped: grant SELECT for everyone
GRANT SELECT ON TABLE r.swapped TO `everyone`;

ALTER TABLE r.swapped SET TBLPROPERTIES ('lakespec.governs.grant' = '[["SELECT","everyone"]]');
