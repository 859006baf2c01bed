SELECT instance, sum(running + cardinality(granted)) AS running,
       sum(greatest(0, waiting - cardinality(granted))) AS waiting, max(slots) AS slots
FROM sluice.claims JOIN sluice.processes USING (name, process)
WHERE name = ? AND process <> ? AND places > 0 AND expires_at > sluice.now()
GROUP BY instance
