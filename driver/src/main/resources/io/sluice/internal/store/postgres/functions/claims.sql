-- Gives slots to the winners, and returns the caller's tickets. Another process gets its own only
-- if it is listening, which it shows by holding a lock that ends with it. Otherwise they stay free
-- until it syncs.
CREATE OR REPLACE FUNCTION sluice.hand_out(
  set_name text, inst bigint, caller bigint, winners sluice.winner[], fair boolean, clock bigint)
RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
  winner sluice.winner;
  mine bigint[] := '{}';
  served sluice.winner[] := '{}';
  tickets bigint[];
  told bigint[] := '{}';
  other sluice.winner;
  message text;
BEGIN
  FOREACH winner IN ARRAY winners LOOP
    IF winner.process = caller OR NOT pg_try_advisory_xact_lock(winner.process) THEN
      served := served || winner;
    END IF;
  END LOOP;
  FOREACH winner IN ARRAY served LOOP
    CONTINUE WHEN winner.process = ANY (told);
    told := told || winner.process;
    tickets := '{}';
    FOREACH other IN ARRAY served LOOP
      IF other.process = winner.process THEN
        tickets := tickets || other.ticket;
      END IF;
    END LOOP;
    UPDATE sluice.claims SET granted = granted || tickets
    WHERE name = set_name AND instance = inst AND process = winner.process
    RETURNING concat_ws(' ', instance, sequence, array_to_string(granted, ' ')) INTO message;
    IF winner.process = caller THEN
      mine := tickets;
    ELSE
      PERFORM pg_notify('sluice_' || winner.process, message);
    END IF;
  END LOOP;
  IF fair AND served <> '{}' THEN
    INSERT INTO sluice.turns
    SELECT set_name, inst, w.project, p.part, clock + max(w.ordinality)
    FROM unnest(served) WITH ORDINALITY w, LATERAL (VALUES (w.part), (0)) p (part)
    GROUP BY w.project, p.part
    ON CONFLICT (name, instance, project, part) DO UPDATE SET served_at = excluded.served_at;
  END IF;
  RETURN mine;
END $$;

-- Replaces the caller's claim on one instance, and gives out the slots that are then free.
CREATE OR REPLACE FUNCTION sluice.claim(
  set_name text, caller bigint, call_sequence bigint, r sluice.report,
  clock bigint, heard bigint, settling boolean)
RETURNS sluice.answer LANGUAGE plpgsql AS $$
DECLARE
  answer sluice.answer;
  others_wait boolean;
  has_batch boolean;
  others_load real[];
  free int;
  used int;
  want sluice.want;
  winners sluice.winner[];
BEGIN
  SELECT coalesce(sum(held + cardinality(granted)), 0),
         coalesce(sum(greatest(0, waiting - cardinality(granted))), 0),
         coalesce(sum(places), 0),
         clock - max(moved_at) FILTER (WHERE running > 0),
         coalesce(bool_or(waiting > cardinality(granted) AND reported_at > heard), false),
         coalesce(bool_or((wants[cardinality(wants)]).batch), false),
         max(ARRAY[load, slots]) FILTER (WHERE r.dynamic AND places > 0)
  INTO answer.held, answer.waiting, answer.places, answer.still, others_wait, has_batch, others_load
  FROM sluice.claims WHERE name = set_name AND instance = r.instance AND process <> caller;

  answer.instance := r.instance;
  answer.sets_limit := others_load IS NULL OR ARRAY[r.load, r.slots]::real[] >= others_load;
  answer.slots := CASE WHEN answer.sets_limit THEN r.slots ELSE others_load[2] END;
  free := answer.slots - answer.held - r.held;
  answer.contended := others_wait OR free < 0 OR settling;
  answer.granted := '{}';

  IF r.rate > 0 AND (others_wait OR r.wants <> '{}') THEN
    SELECT coalesce(sum(count), 0), min(lasts) INTO used, answer.retry_in
    FROM (SELECT c.reported_at + s.lasts - clock AS lasts, s.count
          FROM sluice.claims c, unnest(c.starts) s
          WHERE c.name = set_name AND c.instance = r.instance AND c.process <> caller
            AND c.reported_at + s.lasts > clock
          UNION ALL
          SELECT r.period, c.reserved + cardinality(c.granted) FROM sluice.claims c
          WHERE c.name = set_name AND c.instance = r.instance AND c.process <> caller
          UNION ALL
          SELECT * FROM unnest(r.starts)) window_now
    WHERE count > 0;
    free := least(free, r.rate - r.reserved - used);
    answer.over_rate := r.reserved + used >= r.rate;
  END IF;

  IF NOT settling AND free > 0 THEN
    FOREACH want IN ARRAY r.wants LOOP
      has_batch := has_batch OR want.batch;
      answer.granted := answer.granted || want.ticket;
    END LOOP;
    IF others_wait OR has_batch OR r.fair OR cardinality(r.wants) > free THEN
      answer.granted := '{}';
    END IF;
  END IF;

  r.places := greatest(r.places - r.newcomers, least(r.places, r.max_places - answer.places));
  IF r.places = 0 AND r.held = 0 AND r.wants = '{}' AND r.starts = '{}' THEN
    DELETE FROM sluice.claims WHERE name = set_name AND instance = r.instance AND process = caller;
  ELSE
    INSERT INTO sluice.claims VALUES (
      set_name, r.instance, caller, call_sequence, clock, clock - r.still, answer.slots, r.load,
      r.held, r.running, r.waiting, r.places, r.needed, r.period, r.reserved, answer.granted,
      r.starts, r.wants, r.projects, r.partitions)
    ON CONFLICT (name, instance, process) DO UPDATE SET
      sequence = call_sequence, reported_at = clock, moved_at = clock - r.still,
      slots = answer.slots, load = r.load, held = r.held, running = r.running, waiting = r.waiting,
      places = r.places, needed = r.needed, period = r.period, reserved = r.reserved,
      granted = answer.granted, starts = r.starts, wants = r.wants, projects = r.projects,
      partitions = r.partitions;
  END IF;

  IF NOT settling AND free > 0 AND answer.granted = '{}' AND (others_wait OR r.wants <> '{}') THEN
    IF NOT others_wait AND NOT has_batch AND cardinality(r.wants) <= free THEN
      winners := ARRAY(SELECT (caller, ticket, project, part)::sluice.winner FROM unnest(r.wants));
    ELSIF r.fair OR has_batch THEN
      winners := sluice.next_in_line(
        set_name, r.instance, caller, heard, free, answer.slots, r.fair);
    ELSE
      winners := sluice.first_come(set_name, r.instance, caller, heard, free);
    END IF;
    answer.granted := sluice.hand_out(set_name, r.instance, caller, winners, r.fair, clock);
  END IF;

  IF answer.waiting > 0 AND answer.waiting + r.waiting > r.bound THEN
    answer.project_waiters := ARRAY(
      SELECT ARRAY[p.project, sum(p.waiting), sum(p.batch_waiting)]
      FROM sluice.claims c, unnest(c.projects) p
      WHERE c.name = set_name AND c.instance = r.instance AND c.process <> caller
      GROUP BY p.project);
  END IF;
  RETURN answer;
END $$;

-- Empties the claims of processes that are gone, or about to report everything anew. What counted
-- against a rate stays until it has aged, as if it had started just now.
CREATE OR REPLACE FUNCTION sluice.retire(set_name text, gone bigint[], clock bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  UPDATE sluice.claims SET
    starts = CASE WHEN period > 0 AND reserved + cardinality(granted) > 0
      THEN starts || (clock - reported_at + period, reserved + cardinality(granted))::sluice.starts
      ELSE starts END,
    load = 0, held = 0, running = 0, waiting = 0, places = 0, needed = 0, reserved = 0,
    granted = '{}', wants = '{}', projects = '{}', partitions = '{}'
  WHERE name = set_name AND process = ANY (gone);
END $$;

-- Ends the leases that have run out, drops what no longer counts, and says who is left.
CREATE OR REPLACE FUNCTION sluice.sweep(set_name text, clock bigint) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  gone bigint[];
BEGIN
  WITH expired AS (
    DELETE FROM sluice.processes WHERE name = set_name AND expires_at <= clock RETURNING process)
  SELECT array_agg(process) INTO gone FROM expired;
  IF gone IS NOT NULL THEN
    PERFORM sluice.retire(set_name, gone, clock);
  END IF;
  DELETE FROM sluice.claims
  WHERE name = set_name AND places = 0 AND held = 0 AND wants = '{}'
    AND reported_at + coalesce((starts[cardinality(starts)]).lasts, 0) <= clock;
  DELETE FROM sluice.turns t
  WHERE name = set_name AND served_at < clock - 1000000 AND (
    served_at < clock - 600000000 OR NOT EXISTS (
      SELECT FROM sluice.claims c WHERE c.name = set_name AND c.instance = t.instance));
  -- Everybody waits for a sweep, so it has few turns to read. One with no turn counts as oldest.
  DELETE FROM sluice.turns
  WHERE name = set_name AND served_at < (
    SELECT served_at FROM sluice.turns WHERE name = set_name
    ORDER BY served_at DESC OFFSET 9999 LIMIT 1);
  RETURN (SELECT count(*) FROM sluice.processes WHERE name = set_name);
END $$;
