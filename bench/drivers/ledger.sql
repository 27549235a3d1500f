-- For H2: a table that stays the same size while it is updated and summed.
CREATE TABLE ledger(id INT PRIMARY KEY, account INT, amount DECIMAL(10,2), note VARCHAR(60));
INSERT INTO ledger SELECT X, MOD(X*7919,20011), MOD(X*31,10000)/100.0, 'entry-'||X FROM SYSTEM_RANGE(1,100000);
CREATE INDEX by_account ON ledger(account);
UPDATE ledger SET amount=amount+1 WHERE MOD(id,4)=0;
SELECT COUNT(*), SUM(total) FROM (SELECT account, SUM(amount) total FROM ledger GROUP BY account);
UPDATE ledger SET amount=amount+1 WHERE MOD(id,4)=1;
SELECT COUNT(*), SUM(total) FROM (SELECT account, SUM(amount) total FROM ledger GROUP BY account);
UPDATE ledger SET amount=amount+1 WHERE MOD(id,4)=2;
SELECT COUNT(*), SUM(total) FROM (SELECT account, SUM(amount) total FROM ledger GROUP BY account);
UPDATE ledger SET amount=amount+1 WHERE MOD(id,4)=3;
SELECT COUNT(*), SUM(total) FROM (SELECT account, SUM(amount) total FROM ledger GROUP BY account);
