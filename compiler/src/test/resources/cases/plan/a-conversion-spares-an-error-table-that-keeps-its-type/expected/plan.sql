-- lakespec: plan, format '1'
-- lakespec: expects 'r.t' to be '580bd1c41972bba1'
-- lakespec: others of the lake are '8650f4d93feb016b'
-- lakespec: needs consent to 'rewrite' for 'r.t'

-- r.t: rewrite in one commit [breaks-readers]
--   column a: INT → BIGINT, by its BACKFILL
-- lakespec: rewrite 'r.t' in one commit, in place of the statements up to the end
CREATE TABLE r.t__lakespec (
  a BIGINT
)
USING DELTA
TBLPROPERTIES (
  'lakespec.checkpoint' = '.lakespec/local/data/_lakespec/checkpoints/r/t',
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.load' = 'streamed',
  'lakespec.query' = 'a15539eee74c9f7d',
  'lakespec.streams' = 'r.src',
  'lakespec.copyOf' = 'r.t'
);

INSERT INTO r.t__lakespec BY NAME
SELECT CAST((a * 100) AS BIGINT) AS a
FROM r.t;

-- In a client other than Lakespec, the table is empty from here to the next INSERT.
CREATE OR REPLACE TABLE r.t (
  a BIGINT
)
USING DELTA
TBLPROPERTIES (
  'lakespec.checkpoint' = '.lakespec/local/data/_lakespec/checkpoints/r/t',
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.load' = 'streamed',
  'lakespec.query' = 'a15539eee74c9f7d',
  'lakespec.streams' = 'r.src',
  'lakespec.pending' = 'r.t__lakespec'
);

INSERT INTO r.t BY NAME
SELECT * FROM r.t__lakespec WHERE NOT EXISTS (SELECT 1 FROM r.t);

ALTER TABLE r.t UNSET TBLPROPERTIES IF EXISTS ('lakespec.pending');

-- lakespec: end
DROP TABLE r.t__lakespec;
