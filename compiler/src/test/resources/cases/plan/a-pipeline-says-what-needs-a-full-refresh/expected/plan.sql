-- lakespec: plan, format '1'
-- lakespec: expects 'main.r.retyped' to be 'absent'
-- lakespec: expects 'main.r.t' to be 'ed14edb360debd3f'
-- lakespec: others of the lake are 'e3b0c44298fc1c14'
-- main.r.merged needs a full refresh: its MERGE BY changed, or the type of a column in it; a full refresh discards its rows, and keeps only what its sources still have, but its `pipelines.reset.allowed` forbids one
-- main.r.new needs a full refresh: it was main.r.old; a full refresh discards its rows, and keeps only what its sources still have
-- main.r.retyped needs a full refresh: a streaming table cannot take this in place: column id: INT → STRING; a full refresh discards its rows, and keeps only what its sources still have
-- main.r.sorted needs a full refresh: it streamed from main.r.t, and now streams from main.r.t, through a table of checked rows; a full refresh discards its rows, and keeps only what its sources still have
-- main.r.turns needs a full refresh: it changes its kind; a full refresh discards its rows, and keeps only what its sources still have
-- main.r.follows needs a full refresh: it streams from main.r.retyped, once that has been refreshed; a full refresh discards its rows, and keeps only what its sources still have
-- r.grows, query: SELECT id FROM STREAM r.t → SELECT id, v FROM STREAM r.t
-- r.merged, MERGE BY: (id) → (v)
-- r.merged, query: SELECT * FROM STREAM r.t → SELECT id, v, at FROM STREAM r.t
-- r.retyped, query: SELECT id FROM STREAM r.t → SELECT string(id) AS id FROM STREAM r.t
-- r.sorted, expectation c: EXPECT (id > 0) ON VIOLATION DROP ROW → EXPECT (id > 0) ON VIOLATION QUARANTINE
-- r.turns, query: SELECT id FROM STREAM r.t → SELECT id FROM r.t
-- r.whole, query: SELECT id FROM r.t → SELECT string(id) AS id FROM r.t

-- main.r.retyped: revoke SELECT for a [breaks-readers]
REVOKE SELECT ON TABLE main.r.retyped FROM `a`;

-- main.r.t: add column more INT
ALTER TABLE main.r.t ADD COLUMNS (more INT);

-- main.r.grows: once the pipeline has run, the job will put on tag team = 'a'

-- main.r.grows: the query changed, which affects new rows only

-- main.r.grows: add column v STRING

-- main.r.new: a pipeline renames nothing, so this starts empty, and main.r.old leaves the pipeline [breaks-readers]

-- main.r.retyped: the query changed, which affects new rows only

-- main.r.retyped: column id: INT → STRING [breaks-readers]

-- main.r.sorted_error: the pipeline creates a streaming table

-- main.r.turns: a streaming table becomes a materialized view only if you drop it first [data-loss]

-- main.r.whole: column id: INT → STRING [breaks-readers]

-- main.r.gone: the streaming table leaves the pipeline, which stops updating it or drops it [data-loss, breaks-readers]
