SELECT process, status, sluice.now() - status_at AS age
FROM sluice.processes
WHERE name = ? AND process <> ? AND status IS NOT NULL AND expires_at > sluice.now()
