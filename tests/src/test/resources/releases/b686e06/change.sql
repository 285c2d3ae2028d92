-- lakespec: plan, format '1'
-- lakespec: expects 'managed.amounts' to be '4ddde390d9a8c694'
-- lakespec: expects 'raw.history' to be '69492d8c87780c79' at '${lakespec.project}/.lakespec/local/data/raw/history'
-- lakespec: others of the lake are 'b63986a6ea5272a7'
-- lakespec: needs consent to 'rewrite' for 'managed.amounts'
-- lakespec: needs consent to 'relocate' for 'raw.history'

-- managed.amounts: the query changed, which affects new rows only
ALTER TABLE managed.amounts SET TBLPROPERTIES ('lakespec.query' = 'e04c5680318e7b1b');

-- managed.amounts: rewrite in one commit: 2 files, 1.4 kB [breaks-readers]
--   rename column amount → total
--   column total: INT → BIGINT
--   property delta.dataSkippingStatsColumns: 'amount' → 'total'
-- lakespec: rewrite 'managed.amounts' in one commit, in place of the statements up to the end
CREATE TABLE managed.amounts__lakespec (
  id    INT,
  total BIGINT
)
USING DELTA
TBLPROPERTIES (
  'delta.dataSkippingStatsColumns' = 'total',
  'lakespec.checkpoint' = '.lakespec/local/data/_lakespec/checkpoints/managed/amounts',
  'lakespec.format' = '1',
  'lakespec.lake' = 'frozen',
  'lakespec.load' = 'streamed',
  'lakespec.properties' = 'delta.dataSkippingStatsColumns',
  'lakespec.query' = 'e04c5680318e7b1b',
  'lakespec.streams' = 'inbox',
  'lakespec.copyOf' = 'managed.amounts'
);

INSERT INTO managed.amounts__lakespec BY NAME
SELECT id, CAST(amount AS BIGINT) AS total
FROM managed.amounts;

-- In a client other than Lakespec, the table is empty from here to the next INSERT.
CREATE OR REPLACE TABLE managed.amounts (
  id    INT,
  total BIGINT
)
USING DELTA
TBLPROPERTIES (
  'delta.dataSkippingStatsColumns' = 'total',
  'lakespec.checkpoint' = '.lakespec/local/data/_lakespec/checkpoints/managed/amounts',
  'lakespec.format' = '1',
  'lakespec.lake' = 'frozen',
  'lakespec.load' = 'streamed',
  'lakespec.properties' = 'delta.dataSkippingStatsColumns',
  'lakespec.query' = 'e04c5680318e7b1b',
  'lakespec.streams' = 'inbox',
  'lakespec.pending' = 'managed.amounts__lakespec'
);

INSERT INTO managed.amounts BY NAME
SELECT * FROM managed.amounts__lakespec WHERE NOT EXISTS (SELECT 1 FROM managed.amounts);

ALTER TABLE managed.amounts UNSET TBLPROPERTIES IF EXISTS ('lakespec.pending');

-- lakespec: end
DROP TABLE managed.amounts__lakespec;

-- raw.history: location: .lakespec/local/data/raw/history → history [breaks-readers]
--   copy, verify, switch: 1 file, 1.3 kB
--   .lakespec/local/data/raw/history stays, closed to writers
-- lakespec: relocate 'raw.history' as 'raw.history' to '${lakespec.project}/history' by copying its folder, in place of the statements up to the end
CREATE TABLE raw.history__lakespec (
  id         INT,
  amount     INT,
  __START_AT TIMESTAMP,
  __END_AT   TIMESTAMP
)
USING DELTA
LOCATION '${lakespec.project}/history'
TBLPROPERTIES (
  'delta.dataSkippingStatsColumns' = 'amount,__START_AT,__END_AT',
  'lakespec.checkpoint' = '.lakespec/local/data/_lakespec/checkpoints/raw/history',
  'lakespec.format' = '1',
  'lakespec.lake' = 'frozen',
  'lakespec.load' = 'streamed',
  'lakespec.merge' = 'key=id,sequence=at,as INT TIMESTAMP,history',
  'lakespec.properties' = 'delta.dataSkippingStatsColumns',
  'lakespec.query' = 'd8c6607af19c3250',
  'lakespec.streams' = 'raw.orders',
  'lakespec.copyOf' = 'raw.history'
);

INSERT OVERWRITE raw.history__lakespec BY NAME
SELECT * FROM raw.`history`;

SELECT assert_true((SELECT count(*) FROM raw.`history`) = (SELECT count(*) FROM raw.history__lakespec));

ALTER TABLE raw.`history` SET LOCATION '${lakespec.project}/history';

DROP TABLE raw.history__lakespec;

-- lakespec: end
ALTER TABLE raw.`history` UNSET TBLPROPERTIES IF EXISTS ('lakespec.copyOf');
