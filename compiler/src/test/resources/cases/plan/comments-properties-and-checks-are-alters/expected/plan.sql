-- lakespec: plan, format '1'
-- lakespec: expects 'r.t' to be '90fa656c0f81cebb'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'

-- lakespec: stop on any row, since in 'r.t' 'stored rows violate the check `c`, as NULL does too'
SELECT * FROM r.t
WHERE (a > 1) IS NOT TRUE
LIMIT 5;

-- r.t: property delta.enableDeletionVectors: none → 'true'; property team: 'a' → 'b'; property stale: 'x' → none [breaks-readers]
ALTER TABLE r.t UNSET TBLPROPERTIES IF EXISTS ('stale');

ALTER TABLE r.t SET TBLPROPERTIES (
  'delta.enableDeletionVectors' = 'true',
  'team' = 'b',
  'lakespec.properties' = 'delta.enableDeletionVectors,team'
);

-- r.t: comment: none → 'new'
COMMENT ON TABLE r.t IS 'new';

-- r.t: take off check c
ALTER TABLE r.t DROP CONSTRAINT c;

-- r.t: comment of a: 'old' → none
ALTER TABLE r.t ALTER COLUMN a COMMENT '';

-- r.t: comment of s.element.x: none → 'buyer\'s'
ALTER TABLE r.t ALTER COLUMN s.element.x COMMENT 'buyer\'s';

-- r.t: add check c (a > 1) [data-dependent]
ALTER TABLE r.t ADD CONSTRAINT c CHECK (a > 1);
