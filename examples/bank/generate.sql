-- A synthetic retail bank, written as a warehouse exports it: Parquet folders t1, t2, ... with columns
-- c0, c1, ..., and dates as text. datasets.yaml gives them their business names.
--
-- Set first:  SET VARIABLE rows = 1000000; SET VARIABLE seed = 1; SET VARIABLE lake = '/an/existing/folder';
-- The same rows and seed give the same data.

-- Each row draws from its own number, so no value depends on the order in which threads run.
CREATE OR REPLACE MACRO draw(id, salt) AS
    (hash(id * 64 + salt + (getvariable('seed')::BIGINT % 1000000) * 1000000000000) >> 11) / 9007199254740992.0;
CREATE OR REPLACE MACRO below(id, salt, n) AS floor(draw(id, salt) * n)::BIGINT;
CREATE OR REPLACE MACRO skewed(id, salt, n) AS floor(pow(draw(id, salt), 2) * n)::BIGINT;
CREATE OR REPLACE MACRO pick(id, salt, choices) AS choices[below(id, salt, len(choices)) + 1];

CREATE OR REPLACE MACRO row_count() AS getvariable('rows')::BIGINT;
CREATE OR REPLACE MACRO account_count() AS greatest(row_count() // 20, 1000);
CREATE OR REPLACE MACRO customer_count() AS account_count() * 6 // 10;
CREATE OR REPLACE MACRO branch_count() AS 48;
CREATE OR REPLACE MACRO teller_count() AS branch_count() * 4;

CREATE OR REPLACE MACRO account_no(id) AS '0622' || lpad(id::VARCHAR, 12, '0');
CREATE OR REPLACE MACRO customer_no(id) AS lpad((id + 1)::VARCHAR, 10, '0');
CREATE OR REPLACE MACRO branch_no(id) AS lpad((id + 101)::VARCHAR, 4, '0');
CREATE OR REPLACE MACRO teller_no(id) AS 'T' || (id + 1001);
CREATE OR REPLACE MACRO day_text(days) AS strftime(DATE '2024-01-01' + days::INTEGER, '%Y%m%d');
CREATE OR REPLACE MACRO region_of(branch) AS ['华北', '华东', '华南', '华中', '西南', '东北'][branch % 6 + 1];
CREATE OR REPLACE MACRO city_of(branch) AS
    ['北京', '上海', '广州', '武汉', '成都', '沈阳', '天津', '杭州', '深圳', '长沙', '重庆', '大连'][branch % 12 + 1];
CREATE OR REPLACE MACRO person_name(id) AS
    pick(id, 1, ['王', '李', '张', '刘', '陈', '杨', '黄', '赵', '吴', '周', '徐', '孙', '马', '朱', '胡', '欧阳'])
    || pick(id, 2, ['', '', '文', '志', '晓', '建', '雨', '子', '海', '思', '嘉', '国', '美', '春', '天', '一'])
    || pick(id, 3, ['伟', '芳', '娜', '敏', '静', '强', '磊', '洋', '艳', '勇', '军', '杰', '涛', '明', '霞', '宁']);

-- The first customers are the tellers, and the first accounts are theirs, kept where they work.
CREATE OR REPLACE MACRO owner_of(account) AS
    CASE WHEN account < teller_count() THEN account ELSE below(account, 4, customer_count()) END;
CREATE OR REPLACE MACRO branch_of(account) AS
    CASE WHEN account < teller_count() THEN account % branch_count() ELSE skewed(account, 5, branch_count()) END;
CREATE OR REPLACE MACRO product_of(account) AS pick(account, 20, ['current', 'current', 'term', 'term', 'loan']);
CREATE OR REPLACE MACRO teller_at(branch, id, salt) AS branch + branch_count() * below(id, salt, 4);

-- Account detail: two years of postings. One in 97 reverses a posting made shortly before it.
-- Business grows, and has its seasons. These two turn a share of the postings into a share of the two years.
CREATE OR REPLACE MACRO grown(share) AS share + 0.2 * share * (1 - share);
CREATE OR REPLACE MACRO seasoned(share) AS share - 0.006 * sin(4 * pi() * share) - 0.0035 * sin(8 * pi() * share);
CREATE OR REPLACE MACRO day_of(posting) AS floor(731 * seasoned(grown(posting / row_count())))::BIGINT;
CREATE OR REPLACE MACRO serial_no(posting) AS day_text(day_of(posting))::BIGINT * 10000000000 + posting + 1;
COPY (
    WITH postings AS (
        SELECT i, i % 97 = 96 AS reverses, CASE WHEN reverses THEN i - 1 - below(i, 10, 20) ELSE i END AS origin
        FROM range(row_count()) t(i)
    ), drawn AS (
        SELECT *, skewed(origin, 11, account_count()) AS account,
               ['mobile', 'counter', 'pos', 'web', 'atm'][
                   floor(pow(draw(origin, 12), 1.4 + origin / row_count()) * 5)::BIGINT + 1] AS channel,
               draw(origin, 13) < if(product_of(account) = 'loan', 0.78, 0.44) AS is_debit,
               CASE WHEN channel = 'counter' AND draw(origin, 14) > 0.08 THEN 9 * 3600 + below(origin, 15, 8 * 3600)
                    ELSE 6 * 3600 + below(origin, 15, 17 * 3600) END
                   + CASE WHEN reverses THEN 60 + below(i, 16, 1800) ELSE 0 END AS seconds
        FROM postings
    ), placed AS (
        SELECT *, branch_of(account) AS branch FROM drawn
    )
    SELECT serial_no(i) AS c0,
           account_no(account) AS c1,
           day_text(day_of(i)) AS c2,
           TIME '00:00' + to_seconds(seconds) AS c3,
           CASE WHEN is_debit <> reverses THEN 'D' ELSE 'C' END AS c4,
           CASE WHEN channel = 'atm' THEN (1 + skewed(origin, 17, 50)) * 100
                WHEN channel = 'counter' AND draw(origin, 18) < 0.7 THEN (1 + skewed(origin, 17, 200)) * 1000
                ELSE round(exp(1 + draw(origin, 17) * 9), 2) END::DECIMAL(18, 2) AS c5,
           channel AS c6,
           CASE WHEN channel = 'counter' THEN teller_no(teller_at(branch, origin, 19)) END AS c7,
           branch_no(branch) AS c8,
           region_of(branch) AS c9,
           CASE WHEN reverses THEN serial_no(origin) END AS c10,
           CASE WHEN reverses THEN '冲正 Reversal'
                WHEN channel IN ('counter', 'atm') THEN if(is_debit, '取现 Cash out', '存现 Cash in')
                WHEN channel = 'pos' THEN if(is_debit, '消费 Purchase', '退货 Refund')
                ELSE if(is_debit, '转出 Transfer out', '转入 Transfer in') END AS c11,
           c2[:6] AS p0
    FROM placed
) TO (getvariable('lake') || '/t1') (FORMAT parquet, PARTITION_BY (p0), OVERWRITE);

-- Debt detail: one row for each deposit or loan. Only a current account has no due date.
COPY (
    WITH accounts AS (
        SELECT i, product_of(i) AS product,
               -1 - below(i, 21, 360) AS opened,
               CASE WHEN product <> 'current' THEN pick(i, 22, [2, 3, 5]) END AS years
        FROM range(account_count()) t(i)
    )
    SELECT account_no(i) AS c0,
           customer_no(owner_of(i)) AS c1,
           branch_no(branch_of(i)) AS c2,
           product AS c3,
           day_text(opened) AS c4,
           day_text(opened + years * 365) AS c5,
           if(product = 'loan', 'L', 'D') AS c6,
           CASE product WHEN 'current' THEN 0.2 WHEN 'term' THEN 1.2 + years * 0.25
                        ELSE 3.1 + years * 0.15 END::DECIMAL(6, 4) AS c7
    FROM accounts
) TO (getvariable('lake') || '/t2') (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);

-- Voucher journal: every account is issued a voucher. Some are reported lost, a few of them twice.
COPY (
    SELECT account * 3 + event + 1 AS c0,
           account_no(account) AS c1,
           pick(account, 30, ['存单 Certificate', '存折 Passbook', '借记卡 Debit card']) AS c2,
           'V' || lpad((account * 2 + event // 2)::VARCHAR, 10, '0') AS c3,
           if(event = 0, 'issue', 'loss') AS c4,
           day_text(CASE WHEN event = 0 THEN -1 - below(account, 21, 360)
                         ELSE (event - 1) * 365 + below(account * 3 + event, 31, 365) END) AS c5,
           teller_no(teller_at(branch_of(account), account * 3 + event, 32)) AS c6
    FROM range(account_count()) accounts(account), range(3) events(event)
    WHERE draw(account, 33) < [1, 0.08, 0.03][event + 1]
) TO (getvariable('lake') || '/t3') (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);

-- Customers
COPY (
    SELECT c0, c1, c2, c3
    FROM (
        SELECT customer_no(i) AS c0,
               i >= teller_count() AND draw(i, 40) < 0.12 AS is_company,
               CASE WHEN is_company
                    THEN city_of(i) || pick(i, 41, ['恒', '瑞', '华', '泰', '宏', '锦']) || pick(i, 42, ['达', '丰', '源', '盛', '通'])
                        || pick(i, 43, ['贸易', '物流', '科技', '建材', '食品']) || '有限公司'
                    ELSE person_name(i) END AS c1,
               if(is_company, 'corporate', 'personal') AS c2,
               CASE WHEN draw(i, 44) > 0.03 THEN ['low', 'low', 'medium', 'high'][skewed(i, 45, 4) + 1] END AS c3
        FROM range(customer_count()) t(i)
    )
) TO (getvariable('lake') || '/t4') (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);

-- Branches
COPY (
    SELECT branch_no(i) AS c0,
           city_of(i) || ['分行营业部', '城东支行', '城西支行', '高新支行'][i // 12 + 1] AS c1,
           city_of(i) AS c2,
           region_of(i) AS c3
    FROM range(branch_count()) t(i)
) TO (getvariable('lake') || '/t5') (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);

-- Tellers
COPY (
    SELECT teller_no(i) AS c0, person_name(i) AS c1, branch_no(i % branch_count()) AS c2, customer_no(i) AS c3
    FROM range(teller_count()) t(i)
) TO (getvariable('lake') || '/t6') (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);

-- General ledger: each day's closing balance by branch and product. It moves by that day's postings: a credit
-- raises a deposit and repays a loan. It opens high enough never to fall below zero.
COPY (
    WITH movements AS (
        SELECT a.c2 AS day, a.c8 AS branch, b.c3 AS product, sum(if((a.c4 = 'C') = (b.c6 = 'D'), a.c5, -a.c5)) AS net
        FROM read_parquet(getvariable('lake') || '/t1/*/*.parquet') a
        JOIN read_parquet(getvariable('lake') || '/t2/*.parquet') b ON b.c0 = a.c1
        GROUP BY ALL
    ), lines AS (
        SELECT day_text(d) AS day, branch_no(b) AS branch, product, b
        FROM range(731) days(d), range(branch_count()) branches(b), unnest(['current', 'term', 'loan']) products(product)
    ), running AS (
        SELECT *, sum(coalesce(net, 0)) OVER (PARTITION BY branch, product ORDER BY day) AS moved
        FROM lines LEFT JOIN movements USING (day, branch, product)
    )
    SELECT day AS c0, branch AS c1, product AS c2,
           (moved + if(product = 'loan', 3, 5) * max(abs(moved)) OVER (PARTITION BY branch, product)
                  + (1 + below(b, 50, 9)) * 100000)::DECIMAL(18, 2) AS c3
    FROM running
    ORDER BY c0, c1, c2
) TO (getvariable('lake') || '/t7') (FORMAT parquet, PER_THREAD_OUTPUT, OVERWRITE);
