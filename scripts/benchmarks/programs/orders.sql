CREATE TABLE orders(id INTEGER PRIMARY KEY, customer TEXT, item INTEGER, price REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < @rows)
INSERT INTO orders SELECT i, printf('customer %d', i * 7919 % 5003), i * 31 % 997, i * 13 % 1000 / 4.0 FROM n;
CREATE INDEX by_customer ON orders(customer);
CREATE TABLE items AS SELECT item, count(*) AS sold, avg(price) AS price FROM orders GROUP BY item;
UPDATE orders SET price = price * 1.25 WHERE customer LIKE '%7%';
SELECT customer, sum(price) FROM orders GROUP BY customer ORDER BY 2 DESC, 1 LIMIT 5;
SELECT count(*), sum(sold) FROM orders JOIN items USING (item) WHERE orders.price > items.price;
DELETE FROM orders WHERE id % 3 = 0;
SELECT count(DISTINCT customer || item) FROM orders;
