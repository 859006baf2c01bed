-- Who is next in one instance, over the waiters of all processes that have reported since `heard`.
-- Both functions return the winners in order.

-- Interactive waiters of a first-come queue: the common case, and several times cheaper to start.
CREATE OR REPLACE FUNCTION sluice.first_come(set_name text, inst bigint, caller bigint, heard bigint, free int)
RETURNS sluice.winner[] LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN ARRAY(
    SELECT (c.process, w.ticket, w.project, w.part)::sluice.winner
    FROM sluice.claims c, unnest(c.wants[1:cardinality(c.granted) + free]) w
    WHERE c.name = set_name AND c.instance = inst AND c.reported_at > heard
      AND w.ticket <> ALL (c.granted) AND (c.process = caller OR NOT w.early)
    ORDER BY w.early, c.reported_at - w.waited, c.process, w.ticket
    LIMIT free);
END $$;

-- Any queue. A waiter's turn is what its project, or partition, will be running when those ahead of
-- it there have started, so one sort gives the order in which slots would go out one by one. Those
-- ahead will then also have been served last, so of equal turns the one with fewest ahead wins. A
-- lighter project had its previous turn earlier than a heavier one, and wins over that.
CREATE OR REPLACE FUNCTION sluice.next_in_line(
  set_name text, inst bigint, caller bigint, heard bigint, free int, queue_slots int, fair boolean)
RETURNS sluice.winner[] LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN ARRAY(
    WITH claim AS (
      SELECT process, reported_at, needed, granted, wants, projects, partitions
      FROM sluice.claims WHERE name = set_name AND instance = inst
    ), want AS (
      SELECT c.process, w.*, c.reported_at - w.waited AS arrived,
             w.ticket = ANY (c.granted) AS granted
      FROM claim c, unnest(c.wants) w
      WHERE w.ticket = ANY (c.granted)
         OR (c.reported_at > heard AND (c.process = caller OR NOT w.early))
    ), by_project AS (
      SELECT project, sum(running) AS running, sum(batch_running) AS batch_running,
             max(weight) FILTER (WHERE has_batch) AS batch_weight
      FROM (SELECT p.project, p.weight, p.running, p.batch_running, p.batch_running > 0 AS has_batch
            FROM claim c, unnest(c.projects) p
            UNION ALL
            SELECT project, weight, granted::int, (granted AND batch)::int, batch FROM want) shares
      GROUP BY project
    ), by_partition AS (
      SELECT project, part, sum(running) AS running
      FROM (SELECT p.* FROM claim c, unnest(c.partitions) p
            UNION ALL
            SELECT project, part, 1 FROM want WHERE granted) shares
      GROUP BY project, part
    ), batch_limit AS (
      SELECT sum(batch_running) AS running, sum(batch_weight) AS weight,
             queue_slots - greatest(
               (SELECT sum(needed) FROM claim),
               (SELECT count(*) FROM want WHERE NOT batch AND NOT early)) AS spare
      FROM by_project
    ), in_partition AS (
      SELECT w.*,
             CASE WHEN fair THEN coalesce(p.running, 0) + row_number() OVER ahead END
               AS partition_turn,
             CASE WHEN fair THEN row_number() OVER ahead - 1 END AS partition_ahead,
             coalesce((SELECT served_at FROM sluice.turns t
                       WHERE fair AND (t.name, t.instance) = (set_name, inst)
                         AND (t.project, t.part) = (w.project, w.part)), 0) AS partition_served
      FROM want w LEFT JOIN by_partition p USING (project, part)
      WHERE NOT w.granted
      WINDOW ahead AS (PARTITION BY project, part ORDER BY early, batch, arrived, process, ticket)
    ), in_project AS (
      SELECT w.*,
             CASE WHEN fair THEN (p.running + row_number() OVER ahead - 1)::float8 / w.weight END
               AS turn,
             CASE WHEN fair THEN row_number() OVER ahead - 1 END AS project_ahead,
             coalesce((SELECT served_at FROM sluice.turns t
                       WHERE fair AND (t.name, t.instance) = (set_name, inst)
                         AND (t.project, t.part) = (w.project, 0)), 0) AS served,
             p.batch_running + count(*) FILTER (WHERE batch) OVER ahead - 1 AS batch_ahead
      FROM in_partition w JOIN by_project p USING (project)
      WINDOW ahead AS (
        PARTITION BY project
        ORDER BY early, batch, partition_turn, partition_ahead, partition_served,
                 arrived, process, ticket)
    ), in_queue AS (
      SELECT w.*, b.spare,
             b.running = 0 AND starved AND arrived = min(arrived) FILTER (WHERE starved) OVER ()
               AS rescued
      FROM in_project w, batch_limit b
      WHERE NOT batch OR batch_ahead = 0 OR starved AND b.running = 0
         OR batch_ahead * b.weight < b.spare * w.weight
    ), line AS (
      SELECT *, row_number() OVER ahead AS position,
             (SELECT running FROM batch_limit) + count(*) FILTER (WHERE batch) OVER ahead
               AS batch_total
      FROM in_queue
      WINDOW ahead AS (
        ORDER BY NOT rescued, early, batch, turn, CASE WHEN project_ahead > 0 THEN weight ELSE 0 END,
                 project_ahead, served, arrived, process, ticket)
    ), allowed AS (
      -- Counted again, because a waiter that finds no spare slot takes none from those behind it.
      SELECT process, ticket, project, part, batch, position,
             (SELECT running FROM batch_limit) + count(*) FILTER (WHERE batch) OVER (ORDER BY position)
               AS batch_total
      FROM line
      WHERE NOT batch OR rescued OR batch_ahead = 0 OR batch_total <= spare
    )
    SELECT (process, ticket, project, part)::sluice.winner
    FROM allowed
    WHERE NOT batch OR batch_total <= greatest(1, queue_slots - 1)
    ORDER BY position
    LIMIT free);
END $$;
