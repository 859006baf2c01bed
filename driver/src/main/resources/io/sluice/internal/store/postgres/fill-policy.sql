-- No process can have run under a name that had no policy, so its epoch is settled from the start.
WITH filled AS (
  INSERT INTO sluice.policies (name, policy, overrides) VALUES (?, ?, ?)
  ON CONFLICT DO NOTHING RETURNING name
), epoch AS (
  INSERT INTO sluice.epochs (name) SELECT name FROM filled ON CONFLICT DO NOTHING
)
SELECT FROM filled
