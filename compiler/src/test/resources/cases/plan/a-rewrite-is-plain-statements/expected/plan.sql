-- lakespec: plan, format '1'
-- lakespec: expects 'r.t' to be '7af561cc1bc534d4'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'
-- lakespec: needs consent to 'rewrite' for 'r.t'
-- lakespec: needs consent to 'data-loss' for 'r.t'

-- lakespec: stop on any row, since in 'r.t' 'stored values do not fit `id INT NOT NULL` as they are'
SELECT * FROM r.t
WHERE a IS NULL
LIMIT 5;

-- lakespec: stop on any row, since in 'r.t' 'stored values do not fit `price DECIMAL(9,1)` as they are'
SELECT * FROM r.t
WHERE NOT (try_cast(try_cast(price AS DECIMAL(9,1)) AS DECIMAL(9,2)) <=> price)
LIMIT 5;

-- lakespec: stop on any row, since in 'r.t' 'stored values do not fit `twice INT NOT NULL` as they are'
SELECT * FROM r.t
WHERE (a * 2) IS NULL
LIMIT 5;

-- lakespec: stop on any row, since in 'r.t' 'stored rows violate the check `positive`, as NULL does too'
SELECT * FROM (
  SELECT
    a AS id,
    CAST(price AS DECIMAL(9,1)) AS price,
    CAST(NULL AS STRING) AS remark,
    transform(tags, x1 -> CASE WHEN x1 IS NOT NULL THEN named_struct('key', CAST(x1.k AS BIGINT)) END) AS tags,
    (a * 2) AS twice
  FROM r.t
)
WHERE (id > 0) IS NOT TRUE
LIMIT 5;

-- r.t: rewrite in one commit [data-loss, data-dependent, breaks-readers]
--   rename column a → id
--   column id: set NOT NULL
--   column price: DECIMAL(9,2) → DECIMAL(9,1)
--   rename column tags.element.k → key
--   column tags.element.key: INT → BIGINT
--   add column remark STRING
--   add column twice INT NOT NULL, filled with a * 2
--   drop column note (if remark is this column renamed, give it RENAMED FROM note)
--   add check positive (id > 0)
-- lakespec: rewrite 'r.t' in one commit, in place of the statements up to the end
CREATE TABLE r.t__lakespec (
  id     INT NOT NULL,
  price  DECIMAL(9,1),
  remark STRING,
  tags   ARRAY<STRUCT<key: BIGINT>>,
  twice  INT NOT NULL
)
USING DELTA
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.copyOf' = 'r.t'
);

ALTER TABLE r.t__lakespec ADD CONSTRAINT positive CHECK (id > 0);

INSERT INTO r.t__lakespec BY NAME
SELECT
  a AS id,
  CAST(price AS DECIMAL(9,1)) AS price,
  CAST(NULL AS STRING) AS remark,
  transform(tags, x1 -> CASE WHEN x1 IS NOT NULL THEN named_struct('key', CAST(x1.k AS BIGINT)) END) AS tags,
  (a * 2) AS twice
FROM r.t
WHERE assert_true((a IS NULL) IS NOT TRUE, 'a stored value does not fit id') IS NULL
  AND assert_true((NOT (try_cast(try_cast(price AS DECIMAL(9,1)) AS DECIMAL(9,2)) <=> price)) IS NOT TRUE, 'a stored value does not fit price') IS NULL
  AND assert_true(((a * 2) IS NULL) IS NOT TRUE, 'a stored value does not fit twice') IS NULL;

-- In a client other than Lakespec, the table is empty from here to the next INSERT.
CREATE OR REPLACE TABLE r.t (
  id     INT NOT NULL,
  price  DECIMAL(9,1),
  remark STRING,
  tags   ARRAY<STRUCT<key: BIGINT>>,
  twice  INT NOT NULL
)
USING DELTA
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.pending' = 'r.t__lakespec'
);

ALTER TABLE r.t ADD CONSTRAINT positive CHECK (id > 0);

INSERT INTO r.t BY NAME
SELECT * FROM r.t__lakespec WHERE NOT EXISTS (SELECT 1 FROM r.t);

ALTER TABLE r.t UNSET TBLPROPERTIES IF EXISTS ('lakespec.pending');

-- lakespec: end
DROP TABLE r.t__lakespec;
