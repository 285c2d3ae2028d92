-- lakespec: plan, format 1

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
