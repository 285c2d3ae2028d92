-- lakespec: plan, format '1'
-- lakespec: expects 'r.gone' to be '6efe83aeb7c4be08'
-- lakespec: expects 'r.t' to be '544927064b5c6fcd'
-- lakespec: expects 'r.everything' to be 'd95347cb6b34becc'
-- lakespec: expects 'r.narrowed' to be 'bfc3fc09c27569df'
-- lakespec: expects 'r.added' to be 'absent'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'

-- r.gone: drop view [breaks-readers]
DROP VIEW r.gone;

-- r.t: add column b INT
ALTER TABLE r.t ADD COLUMNS (b INT);

-- r.everything: replace view
CREATE OR REPLACE VIEW r.everything
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed'
)
AS
SELECT * FROM r.t;

-- r.narrowed: replace view [breaks-readers]
CREATE OR REPLACE VIEW r.narrowed
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed'
)
AS
SELECT a FROM r.t;

-- r.added: create view
CREATE VIEW r.added
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed'
)
AS
SELECT b FROM r.everything;
