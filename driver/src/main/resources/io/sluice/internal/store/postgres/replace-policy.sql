UPDATE sluice.policies
SET policy = ?, overrides = ?, version = version + 1, changed_at = now(), changed_by = session_user
WHERE name = ? AND version = ?
RETURNING version
