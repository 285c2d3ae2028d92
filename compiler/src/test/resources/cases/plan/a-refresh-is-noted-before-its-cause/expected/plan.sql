-- lakespec: plan, format '1'
-- lakespec: expects 'r.t' to be 'fad53629bb03632e'
-- lakespec: expects 'r.src' to be '1e5ae863ccd9d18a'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'
-- lakespec: needs consent to 'rewrite' for 'r.src'
-- r.t needs a full refresh: it keeps state between batches, and the types of r.src changed

-- r.t: note that it needs a full refresh
ALTER TABLE r.t SET TBLPROPERTIES (
  'lakespec.refresh' = 'it keeps state between batches, and the types of r.src changed'
);

-- r.src: rewrite in one commit [breaks-readers]
--   column a: INT → BIGINT
-- lakespec: rewrite 'r.src' in one commit, in place of the statements up to the end
CREATE TABLE r.src__lakespec (
  a BIGINT,
  b INT
)
USING DELTA
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.copyOf' = 'r.src'
);

INSERT INTO r.src__lakespec BY NAME
SELECT CAST(a AS BIGINT) AS a, b
FROM r.src;

-- In a client other than Lakespec, the table is empty from here to the next INSERT.
CREATE OR REPLACE TABLE r.src (
  a BIGINT,
  b INT
)
USING DELTA
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.pending' = 'r.src__lakespec'
);

INSERT INTO r.src BY NAME
SELECT * FROM r.src__lakespec WHERE NOT EXISTS (SELECT 1 FROM r.src);

ALTER TABLE r.src UNSET TBLPROPERTIES IF EXISTS ('lakespec.pending');

-- lakespec: end
DROP TABLE r.src__lakespec;
