-- The benchmark's ledger, as Parquet folders under the current directory. DuckDB SQL.
-- Set first:  SET VARIABLE rows = 10000000;  SET VARIABLE seed = 1;
-- Activity is skewed (a few busy accounts and branches), and times and amounts have many ties.

CREATE OR REPLACE MACRO draw(id, salt) AS
    (hash(id * 64 + salt + getvariable('seed')::BIGINT * 1000000000000) >> 11) / 9007199254740992.0;
CREATE OR REPLACE MACRO below(id, salt, n) AS floor(draw(id, salt) * n)::BIGINT;
CREATE OR REPLACE MACRO skewed(id, salt, n) AS floor(pow(draw(id, salt), 2) * n)::BIGINT;
CREATE OR REPLACE MACRO account_count() AS greatest(getvariable('rows')::BIGINT // 50, 100);
CREATE OR REPLACE MACRO customer_count() AS account_count() * 6 // 10;
CREATE OR REPLACE MACRO account_no(id) AS '0622' || lpad(id::VARCHAR, 12, '0');
CREATE OR REPLACE MACRO customer_no(id) AS lpad(id::VARCHAR, 10, '0');

COPY (
    SELECT (1000 + i)::INTEGER AS branch_id,
           'Branch ' || (1000 + i) AS branch_name,
           'City ' || lpad((i % 40)::VARCHAR, 2, '0') AS city,
           ['华北', '华东', '华南', '华中', '西南', '西北', '东北', 'Overseas'][i % 8 + 1] AS region
    FROM range(400) t(i)
) TO 'branches' (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);

COPY (
    SELECT customer_no(i) AS customer_no,
           ['王', '李', '张', '刘', '陈', '杨', 'O''Neil ', 'Müller ', 'Smith ', 'García '][below(i, 1, 10) + 1]
               || chr((19968 + below(i, 2, 300))::INTEGER) || chr((20968 + below(i, 3, 300))::INTEGER) AS name,
           CASE WHEN draw(i, 4) > 0.02
                THEN ['mass', 'affluent', 'private', 'corporate'][skewed(i, 5, 4) + 1] END AS segment,
           CASE WHEN draw(i, 6) > 0.4 THEN json_object(
               'authorizationType', [1, 5, 10, 15][below(i, 7, 4) + 1],
               'enterprisePhone', '1' || lpad(below(i, 8, 10000000000)::VARCHAR, 10, '0'))::VARCHAR
           END AS authorization_detail
    FROM range(customer_count()) t(i)
) TO 'customers' (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);

COPY (
    SELECT account_no(i) AS account_no,
           customer_no(below(i, 10, customer_count())) AS customer_no,
           (1000 + skewed(i, 11, 400))::INTEGER AS branch_id,
           ['current', 'savings', 'term', 'credit', 'loan', 'wealth'][skewed(i, 12, 6) + 1] AS product,
           strftime(DATE '2024-01-01' + below(i, 13, 1200)::INTEGER, '%Y%m%d') AS due_date,
           (below(i, 14, 50) * 1000)::DECIMAL(18, 2) AS credit_limit
    FROM range(account_count()) t(i)
) TO 'accounts' (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);

-- One in a thousand transactions names an account that the accounts table lacks.
COPY (
    SELECT i + 1 AS txn_id,
           account_no(CASE WHEN draw(i, 20) < 0.001 THEN account_count() + i
                           ELSE skewed(i, 21, account_count()) END) AS account_no,
           TIMESTAMP '2024-01-01' + to_days((i * 731 // getvariable('rows')::BIGINT)::INTEGER)
               + to_minutes(below(i, 22, 1440)) AS txn_time,
           CASE WHEN draw(i, 23) < 0.55 THEN 'D' ELSE 'C' END AS direction,
           CASE WHEN draw(i, 24) > 0.01
                THEN ['mobile', 'pos', 'web', 'atm', 'counter', 'phone'][skewed(i, 25, 6) + 1] END AS channel,
           CASE WHEN draw(i, 26) < 0.3 THEN (1 + below(i, 27, 50)) * 100
                ELSE round(exp(draw(i, 27) * 11), 2) END::DECIMAL(18, 2) AS amount,
           strftime(txn_time, '%Y-%m') AS month
    FROM range(getvariable('rows')::BIGINT) t(i)
) TO 'transactions' (FORMAT parquet, PARTITION_BY (month), OVERWRITE);
