-- One sync: a process renews its lease, reports, and learns what it may start.
--
-- A sync that is not `complete` lists only what has changed, so it counts only straight after the
-- one before it. Any other sync, be it repeated, overtaken or from a process whose lease has ended,
-- changes nothing and returns no rows.
--
-- The tables are tiny but churn fast, so plans must not depend on what they hold at the moment.
CREATE OR REPLACE FUNCTION sluice.exchange(
  set_name text, caller bigint, call_sequence bigint, complete boolean, lease bigint,
  reports json, new_status text)
RETURNS SETOF sluice.answer LANGUAGE plpgsql
SET lock_timeout = '2s'
SET enable_seqscan = off
SET enable_bitmapscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
  clock bigint;
  epoch record;
  report sluice.report;
  answer sluice.answer;
BEGIN
  -- Syncs on one set of queues take turns. That is what makes limits exact, with no deadlocks.
  PERFORM pg_advisory_xact_lock(1936487785, hashtext(set_name));
  clock := sluice.now();

  SELECT e.settled_at, e.sweep_at, e.processes,
         (SELECT version FROM sluice.policies p WHERE p.name = set_name) AS policy_version
  INTO epoch
  FROM sluice.epochs e WHERE e.name = set_name AND e.server_started = pg_postmaster_start_time();
  IF NOT FOUND THEN
    -- Until every process has had time to report again, grant nothing and end no lease.
    INSERT INTO sluice.epochs (name, settled_at) VALUES (set_name, clock + lease / 4)
    ON CONFLICT (name) DO UPDATE SET
      settled_at = excluded.settled_at, server_started = excluded.server_started
    RETURNING settled_at, sweep_at, processes,
      (SELECT version FROM sluice.policies p WHERE p.name = set_name) AS policy_version
    INTO epoch;
  END IF;
  answer.policy_version := epoch.policy_version;
  answer.processes := epoch.processes;
  answer.settling := clock < epoch.settled_at;

  IF complete THEN
    INSERT INTO sluice.processes AS p
    VALUES (set_name, caller, call_sequence, clock + lease, new_status, clock)
    ON CONFLICT (name, process) DO UPDATE SET
      sequence = call_sequence, expires_at = clock + lease, status = new_status, status_at = clock
    WHERE p.sequence < call_sequence
    RETURNING cancels INTO answer.cancels;
  ELSE
    UPDATE sluice.processes SET
      sequence = call_sequence, expires_at = clock + lease, status = coalesce(new_status, status),
      status_at = CASE WHEN new_status IS NULL THEN status_at ELSE clock END
    WHERE name = set_name AND process = caller AND sequence = call_sequence - 1
    RETURNING cancels INTO answer.cancels;
  END IF;
  IF NOT FOUND THEN
    RETURN;
  END IF;
  IF answer.cancels <> '{}' THEN
    UPDATE sluice.processes SET cancels = '{}' WHERE name = set_name AND process = caller;
  END IF;

  IF complete THEN
    PERFORM sluice.retire(set_name, ARRAY[caller], clock);
  END IF;
  IF NOT answer.settling AND (complete OR clock >= epoch.sweep_at) THEN
    answer.processes := sluice.sweep(set_name, clock);
    UPDATE sluice.epochs SET sweep_at = clock + lease / 16, processes = answer.processes
    WHERE name = set_name;
  END IF;

  FOR report IN SELECT * FROM json_populate_recordset(NULL::sluice.report, reports) LOOP
    RETURN NEXT sluice.claim(
      set_name, caller, call_sequence, report, clock, clock - lease / 4, answer.settling);
  END LOOP;
  RETURN NEXT answer;
END $$;
