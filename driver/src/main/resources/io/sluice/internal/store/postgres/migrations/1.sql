-- Times are microseconds on the server's clock. Instances, projects and partitions are 64-bit
-- hashes of their names, so no user's text reaches a key or a query.

CREATE TABLE sluice.policies (
  name text COLLATE "C" PRIMARY KEY,
  policy text NOT NULL,
  overrides text NOT NULL,
  version bigint NOT NULL DEFAULT 1,
  changed_at timestamptz NOT NULL DEFAULT now(),
  changed_by text NOT NULL DEFAULT session_user
);

-- A waiter. An early one still waits at an earlier queue of its chain, and asks ahead.
CREATE TYPE sluice.want AS (
  ticket bigint, waited bigint, project bigint, part bigint, weight int,
  batch boolean, starved boolean, early boolean
);

CREATE TYPE sluice.project_share AS (
  project bigint, weight int, running int, batch_running int, waiting int, batch_waiting int
);

CREATE TYPE sluice.partition_share AS (project bigint, part bigint, running int);

-- Admissions that count against a rate for so long after the report.
CREATE TYPE sluice.starts AS (lasts bigint, count int);

-- All that one process says about one instance, in absolute counts.
CREATE TYPE sluice.report AS (
  instance bigint,
  slots int,          -- the limit
  dynamic boolean,
  fair boolean,
  load real,          -- of a dynamic queue: the slots that the process has used lately
  held int,           -- slots that it runs on, or may reuse
  running int,
  waiting int,
  places int,
  newcomers int,      -- of those places, the ones that it has only if there is room for them
  max_places bigint,
  still bigint,       -- for how long no slot has changed hands
  needed int,         -- the most interactive work that it has run lately
  bound int,          -- from this many waiters on, it wants to know whose they are
  rate int,
  period bigint,
  reserved int,       -- admissions that count against the rate, and have yet to start
  starts sluice.starts[],
  wants sluice.want[],
  projects sluice.project_share[],
  partitions sluice.partition_share[]
);

-- A waiter that gets a slot.
CREATE TYPE sluice.winner AS (process bigint, ticket bigint, project bigint, part bigint);

CREATE TYPE sluice.answer AS (
  -- In the last row only: about the process.
  policy_version bigint, processes int, settling boolean, cancels bigint[],
  -- In the others: about one instance.
  instance bigint, granted bigint[], contended boolean, slots int, sets_limit boolean,
  held int, waiting int, places int, still bigint, retry_in bigint, over_rate boolean,
  project_waiters bigint[]
);

-- The rest is what the processes can tell again, so it is not worth a write to the log. Room in
-- each page keeps updates out of the indexes, and truncation would lock callers out.

-- A crash removes the row and a restart outdates it, which is how syncs find out about either.
CREATE UNLOGGED TABLE sluice.epochs (
  name text COLLATE "C" PRIMARY KEY,
  server_started timestamptz NOT NULL DEFAULT pg_postmaster_start_time(),
  settled_at bigint NOT NULL DEFAULT 0,
  sweep_at bigint NOT NULL DEFAULT 0,
  processes int NOT NULL DEFAULT 0
) WITH (fillfactor = 30, vacuum_truncate = false);

CREATE UNLOGGED TABLE sluice.processes (
  name text COLLATE "C",
  process bigint,
  sequence bigint NOT NULL,
  expires_at bigint NOT NULL,
  status text,
  status_at bigint NOT NULL,
  cancels bigint[] NOT NULL DEFAULT '{}',
  PRIMARY KEY (name, process)
) WITH (fillfactor = 30, vacuum_truncate = false, toast_tuple_target = 256);

-- A process's last report on an instance, and the tickets granted to it since.
CREATE UNLOGGED TABLE sluice.claims (
  name text COLLATE "C",
  instance bigint,
  process bigint,
  sequence bigint NOT NULL,
  reported_at bigint NOT NULL,
  moved_at bigint NOT NULL,
  slots int NOT NULL,
  load real NOT NULL,
  held int NOT NULL,
  running int NOT NULL,
  waiting int NOT NULL,
  places int NOT NULL,
  needed int NOT NULL,
  period bigint NOT NULL,
  reserved int NOT NULL,
  granted bigint[] NOT NULL,
  starts sluice.starts[] NOT NULL,
  wants sluice.want[] NOT NULL,
  projects sluice.project_share[] NOT NULL,
  partitions sluice.partition_share[] NOT NULL,
  PRIMARY KEY (name, instance, process)
) WITH (fillfactor = 30, vacuum_truncate = false, toast_tuple_target = 8160);

-- When a fair queue last served a partition; with partition 0, a project.
CREATE UNLOGGED TABLE sluice.turns (
  name text COLLATE "C",
  instance bigint,
  project bigint,
  part bigint,
  served_at bigint NOT NULL,
  PRIMARY KEY (name, instance, project, part)
) WITH (fillfactor = 50, vacuum_truncate = false);

CREATE FUNCTION sluice.now() RETURNS bigint LANGUAGE sql VOLATILE
RETURN (date_part('epoch', clock_timestamp()) * 1e6)::bigint;
