-- Joins, set operations and subqueries.
CREATE TEMPORARY VIEW farms AS SELECT * FROM VALUES (1, 'north', 'wheat', 10), (2, 'north', 'rice', 20), (3, 'south', 'wheat', NULL), (4, NULL, 'rice', 5), (5, 'north', 'wheat', 10) AS f(id, District, crop, tonnes);
CREATE TEMPORARY VIEW rain AS SELECT * FROM VALUES ('north', 700), ('north', 650), ('east', 300), (NULL, 1) AS r(district, mm);

-- F45: the two sides of a self-join stay apart.
SELECT a.id, b.id FROM farms a JOIN (SELECT * FROM farms WHERE tonnes > 5) b ON a.crop = b.crop AND a.id < b.id;
WITH big AS (SELECT * FROM farms WHERE tonnes > 5) SELECT a.id, b.id, b.tonnes - a.tonnes FROM big a LEFT JOIN big b ON a.id + 1 = b.id;
SELECT id FROM farms WHERE tonnes > (SELECT min(tonnes) FROM farms inside WHERE inside.crop = farms.crop);

SELECT * FROM farms JOIN rain USING (DISTRICT);
SELECT district, farms.district, rain.*, id FROM farms FULL JOIN rain USING (district);
SELECT * FROM farms NATURAL RIGHT JOIN rain WHERE farms.district IS NULL;
SELECT * FROM farms ANTI JOIN rain USING (district);
SELECT id FROM farms LEFT JOIN rain USING (district) WHERE id < 4 ORDER BY rain.district, id;
SELECT * FROM (SELECT 1 AS k) a FULL JOIN (SELECT 2.5 AS k) b USING (k);
SELECT /*+ BROADCAST(f) */ id, mm FROM farms f LEFT JOIN rain ON f.district = rain.district AND mm > 660;
SELECT * FROM farms JOIN rain USING (crop);
SELECT mm FROM farms SEMI JOIN rain USING (district);
SELECT * FROM farms JOIN rain ON mm;
SELECT * FROM farms JOIN rain ON rand() < 0.5;

-- Subqueries, wherever they may be.
SELECT id, (SELECT count(*) FROM rain r WHERE r.district = f.district), EXISTS (SELECT 1 FROM rain WHERE mm = tonnes * 70), district IN (SELECT district FROM rain) FROM farms f;
SELECT id FROM farms WHERE (district, tonnes) IN (SELECT district, mm / 70 FROM rain);
SELECT id, mm FROM farms f FULL JOIN rain r ON f.district = r.district AND mm = (SELECT max(mm) FROM rain) AND id IN (SELECT 1);
SELECT id, mm FROM farms f LEFT JOIN rain r ON id = 1 AND EXISTS (SELECT 1 FROM farms g WHERE g.tonnes * 70 = r.mm);
SELECT id FROM farms LEFT JOIN rain ON id + mm IN (SELECT 1);
SELECT crop, sum(CASE WHEN district IN (SELECT district FROM rain) THEN 1 ELSE 0 END) AS wet FROM farms GROUP BY crop;
SELECT crop FROM farms GROUP BY crop HAVING sum(tonnes) > (SELECT avg(tonnes) * 2 FROM farms);
SELECT crop FROM farms GROUP BY crop HAVING EXISTS (SELECT 1 FROM rain WHERE mm = max(tonnes) * 70);
SELECT district FROM farms f GROUP BY ROLLUP(district) HAVING EXISTS (SELECT 1 FROM rain r WHERE r.district = f.district);
SELECT id FROM farms ORDER BY abs(id - (SELECT avg(id) FROM farms)), id;
SELECT (SELECT district, mm FROM rain);
SELECT 1 IN (SELECT district, mm FROM rain);
SELECT (SELECT (SELECT id)) FROM farms;

-- Lateral joins.
SELECT id, wettest, twice FROM farms f, LATERAL (SELECT max(mm) AS wettest FROM rain r WHERE r.district = f.district), LATERAL (SELECT wettest * 2 AS twice);
SELECT id, copy.* FROM farms f LEFT JOIN LATERAL (SELECT f.crop, tonnes) copy ON id > 3;
SELECT id, n FROM farms JOIN LATERAL explode(array(1, id)) AS e(n) ON n > 3;
SELECT id, n FROM farms LEFT JOIN LATERAL explode(array(1, id)) AS e(n) ON n > 3;

-- Set operations.
SELECT district FROM farms UNION SELECT district FROM rain;
SELECT id, tonnes FROM farms WHERE id = 1 UNION ALL SELECT 2.5, NULL UNION ALL SELECT 3L, 1e0 ORDER BY id DESC;
SELECT district FROM farms INTERSECT SELECT district FROM rain;
SELECT district FROM farms INTERSECT ALL SELECT district FROM rain;
SELECT district FROM farms EXCEPT SELECT district FROM rain;
SELECT district FROM farms EXCEPT ALL SELECT district FROM rain EXCEPT ALL SELECT 'south';
SELECT id FROM farms UNION SELECT district, mm FROM rain;
SELECT id FROM farms UNION SELECT true;
SELECT map(1, 2) UNION SELECT map(1, 2);
