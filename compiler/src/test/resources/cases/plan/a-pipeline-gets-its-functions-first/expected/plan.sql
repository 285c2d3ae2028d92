-- lakespec: plan, format '1'
-- lakespec: expects 'r.a' to be 'absent'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'

-- r.a: the pipeline will set mask of email; drop row filter, so that every reader sees what was hidden
CREATE FUNCTION IF NOT EXISTS r.a__mask_email_ce2ae29a(email STRING)
RETURNS STRING
RETURN IF(is_member('hr'), email, NULL);
