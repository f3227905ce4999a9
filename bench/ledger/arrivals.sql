-- The transactions of generate.sql again, filed under the month of their arrival. One in fifty arrives up to
-- half a year late, so the time ranges of the files overlap.
COPY (
    SELECT * REPLACE (strftime(least(
        txn_time + to_days(CASE WHEN hash(txn_id) % 50 = 0 THEN hash(txn_id, 1) % 183 ELSE 0 END::INTEGER),
        TIMESTAMP '2025-12-31'), '%Y-%m') AS month)
    FROM 'transactions/*/*.parquet'
) TO 'arrivals' (FORMAT parquet, PARTITION_BY (month), OVERWRITE);
