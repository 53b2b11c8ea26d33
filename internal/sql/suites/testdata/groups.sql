-- GROUP BY, HAVING, grouping sets and the windows over them.
CREATE TEMPORARY VIEW farms AS SELECT * FROM VALUES (1, 'north', 'wheat', 10), (2, 'north', 'rice', 20), (3, 'south', 'wheat', NULL), (4, NULL, 'rice', 5), (5, 'north', 'wheat', 10) AS f(id, District, crop, tonnes);

SELECT upper(crop) AS c, tonnes + id > 20, count(*) FROM farms GROUP BY c, id + tonnes;
SELECT crop, 7, count(DISTINCT tonnes) FILTER (WHERE id > 1) FROM farms GROUP BY 1, 2;
SELECT crop, district IS NULL, sum(tonnes) + 1 FROM farms GROUP BY ALL;
SELECT transform(array(tonnes), x -> x + 1) AS next FROM farms GROUP BY transform(array(tonnes), y -> y + 1);
SELECT crop FROM farms GROUP BY crop HAVING max(id) > 1 ORDER BY sum(tonnes) DESC;
SELECT sum(id) AS tonnes FROM farms GROUP BY tonnes HAVING tonnes > 6;
SELECT sum(tonnes) AS tonnes FROM farms GROUP BY crop HAVING tonnes > 20 AND max(tonnes) = 20;
SELECT id % 2 AS id FROM farms GROUP BY id % 2 HAVING id = 1;
SELECT count(*) FROM farms GROUP BY id % 2 HAVING id % 2 = 1 ORDER BY id % 2;
SELECT 1 FROM farms HAVING true;
SELECT id, count(*) FROM farms;
SELECT id FROM farms GROUP BY crop;
SELECT id FROM farms GROUP BY crop ORDER BY id;
SELECT crop FROM farms GROUP BY crop HAVING id > 1;
SELECT crop FROM farms GROUP BY crop ORDER BY id;
SELECT count(*) AS n FROM farms GROUP BY n;
SELECT id + count(*) FROM farms GROUP BY ALL;
SELECT max(count(*)) FROM farms;
SELECT id FROM farms WHERE sum(id) > 1;
SELECT id FROM farms ORDER BY sum(id);

-- A key that a set leaves out is null, even if its column has no nulls, but aggregates still read it.
SELECT crop, id > 2, crop IS NULL, coalesce(crop, 'all'), count(crop), grouping(crop), grouping_id() FROM farms GROUP BY ROLLUP(crop, id > 2);
SELECT district, crop, sum(tonnes) FROM farms GROUP BY CUBE(district, crop) HAVING grouping(crop) = 1 ORDER BY grouping(district), district;
SELECT crop, count(*) FROM farms GROUP BY GROUPING SETS ((crop), (crop), ());
SELECT 'x' AS k, k IS NULL, count(*) FROM farms GROUP BY ROLLUP(1);
SELECT crop, district, grouping__id FROM farms GROUP BY crop, ROLLUP(district);
SELECT count(*) FROM farms WHERE false GROUP BY ROLLUP(crop);
SELECT grouping(id) FROM farms GROUP BY ROLLUP(crop);
SELECT grouping(crop) FROM farms GROUP BY crop;

-- Windows come after the groups and HAVING.
SELECT crop, district, sum(sum(tonnes)) OVER (PARTITION BY crop), rank() OVER (ORDER BY sum(tonnes) DESC) FROM farms GROUP BY crop, district HAVING district IS NOT NULL;
SELECT crop, district, rank() OVER (PARTITION BY grouping(crop) + grouping(district) ORDER BY count(*), crop, district) AS place FROM farms GROUP BY ROLLUP(crop, district);
SELECT id, sum(tonnes) OVER near, lag(id) OVER (ORDER BY -id), sum(rank() OVER (ORDER BY crop)) OVER () FROM farms WINDOW near AS (ORDER BY id + 1 DESC RANGE BETWEEN 1 PRECEDING AND CURRENT ROW);
SELECT id, count(*) OVER (ORDER BY DATE '2020-01-01' + id * 20 RANGE INTERVAL '1' MONTH PRECEDING) AS n, count(*) OVER (ORDER BY id * 1.5 RANGE 2 PRECEDING) FROM farms;
SELECT sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2 PRECEDING) FROM farms;
SELECT sum(id) OVER (ORDER BY crop RANGE 1 PRECEDING) FROM farms;
SELECT sum(id) OVER nowhere FROM farms;
SELECT rank() FROM farms;
SELECT id FROM farms WHERE rank() OVER (ORDER BY id) = 1;
