-- lakespec: plan, format '1'
-- lakespec: expects 'r.t' to be '43e6507cc9ebf9f5'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'

-- r.t: add column a INT
ALTER TABLE r.t ADD COLUMNS (a INT FIRST);

-- r.t: add column c STRING
ALTER TABLE r.t ADD COLUMNS (c STRING COMMENT 'see' AFTER b);

-- r.t: add column e TIMESTAMP_NTZ [breaks-readers]
ALTER TABLE r.t SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported');

ALTER TABLE r.t ADD COLUMNS (e TIMESTAMP_NTZ);

-- r.t: add column f INT
ALTER TABLE r.t ADD COLUMNS (f INT);
