SELECT string_agg(privilege || ' on sluice.' || name, ', ')
FROM unnest('{policies, epochs, processes, claims, turns}'::text[]) name,
     unnest('{SELECT, INSERT, UPDATE, DELETE}'::text[]) privilege
WHERE (name <> 'policies' OR privilege = 'SELECT')
  AND NOT has_table_privilege('sluice.' || name, privilege)
