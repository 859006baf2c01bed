SELECT pg_is_in_recovery() AS standby,
       current_setting('server_version_num')::int / 10000 AS server_version,
       EXISTS (SELECT FROM pg_namespace WHERE nspname = 'sluice') AS has_schema,
       EXISTS (SELECT FROM pg_tables WHERE (schemaname, tablename) = ('sluice', 'migrations'))
         AS has_migrations
