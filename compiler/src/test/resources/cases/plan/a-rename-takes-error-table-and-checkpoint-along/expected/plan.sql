-- lakespec: plan, format '1'
-- lakespec: expects 'r.hint' to be 'absent'
-- lakespec: expects 'r.src' to be '544927064b5c6fcd' at '${lakespec.project}/.lakespec/local/data/src'
-- lakespec: expects 'r.edited' to be 'e9f68d005ef2aca7' at '${lakespec.project}/.lakespec/local/data/edited'
-- lakespec: expects 'r.new' to be 'absent'
-- lakespec: expects 'r.new_error' to be 'absent'
-- lakespec: expects 'r.reader' to be '58f962799c402fa2' at '${lakespec.project}/.lakespec/local/data/reader'
-- lakespec: expects 'r.redirected' to be 'b6ea0409996b0057' at '${lakespec.project}/.lakespec/local/data/redirected'
-- lakespec: expects 'r.forgotten' to be 'a5af3ddabd4a54b7' at '${lakespec.project}/.lakespec/local/data/forgotten'
-- lakespec: others of the lake are '09f6c72d35dd2a74'
-- lakespec: needs consent to 'relocate' for 'r.new'
-- lakespec: needs consent to 'relocate' for 'r.new_error'
-- lakespec: needs consent to 'data-loss' for 'r.forgotten'
-- r.redirected needs a full refresh: it streamed from r.src, and now streams from r.new
-- r.edited, query: SELECT a FROM STREAM r.src → SELECT a + 1 AS a FROM STREAM r.src
-- r.reader, query: SELECT a FROM STREAM r.old → SELECT a FROM STREAM r.new
-- r.redirected, query: SELECT a FROM STREAM r.src → SELECT a FROM STREAM r.new

-- r.hint: create table with 1 column
CREATE TABLE r.hint (
  z INT
)
USING DELTA
LOCATION '${lakespec.project}/.lakespec/local/data/hint'
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed'
);

-- r.src: Z-order by a
OPTIMIZE r.src ZORDER BY (a);

ALTER TABLE r.src SET TBLPROPERTIES ('lakespec.zorder' = 'a');

-- r.edited: the query changed, which affects new rows only
ALTER TABLE r.edited SET TBLPROPERTIES ('lakespec.query' = '6a632e0bb701b5c4');

-- r.new: rename from r.old [breaks-readers]
ALTER TABLE r.old RENAME TO r.new;

-- r.new: location: .lakespec/local/data/old → .lakespec/local/data/new [breaks-readers]
--   copy, verify, switch
--   .lakespec/local/data/old stays, closed to writers
-- lakespec: relocate 'r.new' as 'r.new' to '${lakespec.project}/.lakespec/local/data/new' by copying its folder, in place of the statements up to the end
CREATE TABLE r.new__lakespec (
  a INT
)
USING DELTA
LOCATION '${lakespec.project}/.lakespec/local/data/new'
TBLPROPERTIES (
  'lakespec.checkpoint' = '.lakespec/local/data/_lakespec/checkpoints/r/old',
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.load' = 'streamed',
  'lakespec.query' = 'a15539eee74c9f7d',
  'lakespec.streams' = 'r.src',
  'lakespec.copyOf' = 'r.new'
);

INSERT OVERWRITE r.new__lakespec BY NAME
SELECT * FROM r.new;

SELECT assert_true((SELECT count(*) FROM r.new) = (SELECT count(*) FROM r.new__lakespec));

ALTER TABLE r.new SET LOCATION '${lakespec.project}/.lakespec/local/data/new';

DROP TABLE r.new__lakespec;

-- lakespec: end
ALTER TABLE r.new UNSET TBLPROPERTIES IF EXISTS ('lakespec.copyOf');

-- r.new: move the checkpoint
-- lakespec: move the checkpoint '${lakespec.project}/.lakespec/local/data/_lakespec/checkpoints/r/old' to '${lakespec.project}/.lakespec/local/data/_lakespec/checkpoints/r/new'
ALTER TABLE r.new SET TBLPROPERTIES (
  'lakespec.checkpoint' = '.lakespec/local/data/_lakespec/checkpoints/r/new'
);

-- r.new_error: rename from r.old_error [breaks-readers]
ALTER TABLE r.old_error RENAME TO r.new_error;

-- r.new_error: location: .lakespec/local/data/old_error → .lakespec/local/data/new_error [breaks-readers]
--   copy, verify, switch
--   .lakespec/local/data/old_error stays, closed to writers
-- lakespec: relocate 'r.new_error' as 'r.new_error' to '${lakespec.project}/.lakespec/local/data/new_error' by copying its folder, in place of the statements up to the end
CREATE TABLE r.new_error__lakespec (
  a            INT,
  _violations  ARRAY<STRING>,
  _rejected_at TIMESTAMP
)
USING DELTA
LOCATION '${lakespec.project}/.lakespec/local/data/new_error'
COMMENT 'Rows quarantined from r.old'
TBLPROPERTIES (
  'lakespec.format' = '1',
  'lakespec.lake' = 'unnamed',
  'lakespec.load' = 'streamed',
  'lakespec.copyOf' = 'r.new_error'
);

INSERT OVERWRITE r.new_error__lakespec BY NAME
SELECT * FROM r.new_error;

SELECT assert_true((SELECT count(*) FROM r.new_error) = (SELECT count(*) FROM r.new_error__lakespec));

ALTER TABLE r.new_error SET LOCATION '${lakespec.project}/.lakespec/local/data/new_error';

DROP TABLE r.new_error__lakespec;

-- lakespec: end
ALTER TABLE r.new_error UNSET TBLPROPERTIES IF EXISTS ('lakespec.copyOf');

-- r.new_error: comment: 'Rows quarantined from r.old' → 'Rows quarantined from r.new'
COMMENT ON TABLE r.new_error IS 'Rows quarantined from r.new';

-- r.reader: update the marks
ALTER TABLE r.reader SET TBLPROPERTIES ('lakespec.streams' = 'r.new');

-- r.redirected: note that it needs a full refresh
ALTER TABLE r.redirected SET TBLPROPERTIES (
  'lakespec.refresh' = 'it streamed from r.src, and now streams from r.new',
  'lakespec.streams' = 'r.new'
);

-- r.forgotten: drop table [data-loss, breaks-readers]
--   its files stay at .lakespec/local/data/forgotten
--   if r.hint is this table renamed, give it RENAMED FROM r.forgotten
DROP TABLE r.forgotten;
