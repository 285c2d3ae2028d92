-- lakespec: plan, format 1

-- r.t: property delta.enableDeletionVectors: none → 'true'; property team: 'a' → 'b'; property stale: 'x' → none [breaks-readers]
ALTER TABLE r.t UNSET TBLPROPERTIES IF EXISTS ('stale');

ALTER TABLE r.t SET TBLPROPERTIES (
  'delta.enableDeletionVectors' = 'true',
  'team' = 'b',
  'lakespec.properties' = 'delta.enableDeletionVectors,team'
);

-- r.t: comment: none → 'new'
COMMENT ON TABLE r.t IS 'new';

-- r.t: comment of a: 'old' → none
ALTER TABLE r.t ALTER COLUMN a COMMENT '';

-- r.t: comment of s.element.x: none → 'buyer\'s'
ALTER TABLE r.t ALTER COLUMN s.element.x COMMENT 'buyer\'s';

-- r.t: drop check c
ALTER TABLE r.t DROP CONSTRAINT c;

-- r.t: add check c (a > 1) [data-dependent]
ALTER TABLE r.t ADD CONSTRAINT c CHECK (a > 1);
