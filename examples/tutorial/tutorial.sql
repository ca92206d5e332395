-- A table of sensor readings, from its first load to a vacuum. Spark runs this script too.
-- A comment that starts with = is a row that the next statement gives, and the build checks it.

-- The inputs are computed, so there is nothing to download.
CREATE TEMP VIEW readings AS SELECT id,
  timestamp_seconds(unix_seconds(TIMESTAMP '2026-01-01 00:00:00') + 30 * id) AS timestamp,
  'dev_' || CASE WHEN id % 5 = 4 THEN id + 1000 ELSE id % 500 END AS device_id,
  20 + (id % 500) / 64 + (id % 13) / 4 AS temperature,
  double(40 + id % 41) AS humidity,
  named_struct('x', double(id % 100), 'y', double(id % 50)) AS location
FROM range(100000);

CREATE TEMP VIEW fixes AS SELECT 100000 + id AS id, TIMESTAMP '2026-01-02 12:00:00' AS timestamp,
  'dev_' || id AS device_id, 32 - id / 1024 AS temperature, 65D AS humidity
FROM range(10000);

CREATE TEMP VIEW late AS SELECT 99000 + 20 * id AS id,
  timestamp_seconds(unix_seconds(TIMESTAMP '2026-02-10 00:00:00') + 60 * id) AS timestamp,
  'dev_' || (id % 10) AS device_id, 10 + id / 4 AS temperature, 50D AS humidity,
  named_struct('x', 1D, 'y', 2D) AS location, DATE '2026-02-10' AS dt, false AS alert
FROM range(1000);

-- 1. Create the table and load it. It works out each row's partition from the timestamp.
CREATE TABLE iot (id BIGINT, timestamp TIMESTAMP, device_id STRING, temperature DOUBLE, humidity DOUBLE,
  location STRUCT<x: DOUBLE, y: DOUBLE>, dt DATE GENERATED ALWAYS AS (CAST(timestamp AS DATE)))
USING DELTA PARTITIONED BY (dt) LOCATION 'lake/iot';

INSERT INTO iot (id, timestamp, device_id, temperature, humidity, location) SELECT * FROM readings;

-- = 100000, 2539839.25, 5999980.0, 100000, 35
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM iot;

-- 2. A fix corrects its device's readings within a day of it. A fix that finds none becomes a row.
-- = 2, 14207, 5759, 0, 8448
MERGE INTO iot t USING fixes s ON t.device_id = s.device_id
  AND t.timestamp > s.timestamp - INTERVAL 24 HOURS AND t.timestamp < s.timestamp + INTERVAL 24 HOURS
WHEN MATCHED THEN UPDATE SET temperature = s.temperature, humidity = s.humidity
WHEN NOT MATCHED THEN INSERT (id, timestamp, device_id, temperature, humidity)
  VALUES (s.id, s.timestamp, s.device_id, s.temperature, s.humidity);

-- = 108448, 2798626.203125, 6577990.0, 100000, 35
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM iot;

-- 3. Store similar temperatures side by side. No row changes.
OPTIMIZE iot ZORDER BY (temperature);

-- = 108448, 2798626.203125, 6577990.0, 100000, 35
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM iot;

-- 4. One device as it was before the fixes, and as it is now.
-- = 1, 20.265625, 1.0
-- = 501, 21.765625, 1.0
-- = 1001, 20.015625, 1.0
-- = 1501, 21.515625, 1.0
SELECT id, temperature, location.x FROM iot VERSION AS OF 1 WHERE device_id = 'dev_1' ORDER BY id LIMIT 4;

-- = 1, 20.265625, 1.0
-- = 501, 21.765625, 1.0
-- = 1001, 20.015625, 1.0
-- = 1501, 31.9990234375, 1.0
SELECT id, temperature, location.x FROM iot WHERE device_id = 'dev_1' ORDER BY id LIMIT 4;

-- 5. A merge that adds a column. The new device has no timestamp, so its partition is null.
-- = 4, 401, 400, 0, 1
MERGE WITH SCHEMA EVOLUTION INTO iot t USING (SELECT device_id, peak > 30 AS alert
  FROM VALUES ('dev_7', 32.0), ('dev_8', 21.0), ('dev_new', 35.0) AS v(device_id, peak)) s ON t.device_id = s.device_id
WHEN MATCHED THEN UPDATE SET alert = s.alert
WHEN NOT MATCHED THEN INSERT (device_id, alert) VALUES (s.device_id, s.alert);

-- = null, 108048, 108048
-- = false, 200, 200
-- = true, 201, 200
SELECT alert, count(*), count(dt) FROM iot GROUP BY alert ORDER BY alert;

-- 6. The daily report, on an earlier version.
-- = dev_0, 32.0, 6
-- = dev_1, 31.9990234375, 6
-- = dev_2, 31.998046875, 6
SELECT device_id, avg(temperature) AS mean, count(*) AS n FROM iot VERSION AS OF 2
WHERE date(timestamp) = '2026-01-02' AND device_id LIKE 'dev_%'
GROUP BY device_id HAVING mean > 24 ORDER BY mean DESC, device_id LIMIT 3;

-- 7. The monthly report.
-- = dev_498, 29.42332338483146, 2026-01-31T21:39:00Z
-- = dev_497, 29.4130310744382, 2026-01-31T21:38:30Z
-- = dev_496, 29.402738764044944, 2026-01-31T21:38:00Z
SELECT device_id, avg(temperature) AS mean, max(timestamp) AS latest FROM iot
WHERE year(timestamp) = 2026 AND month(timestamp) = 1 AND temperature > 20
GROUP BY device_id HAVING count(*) > 100 ORDER BY mean DESC, device_id LIMIT 3;

-- 8. Upsert whole rows. The updated ones move to the partition of their new day.
-- = 5, 1000, 525, 0, 475
MERGE INTO iot t USING late s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;

-- = 108924, 2919470.1171875, 6594161.0, 100950, 36, 1000
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt), count_if(dt = '2026-02-10') FROM iot;

-- 9. Copy version 1 to a second table, then overwrite that with the rows of version 2, sorted.
CREATE TABLE daily USING DELTA PARTITIONED BY (dt) LOCATION 'lake/daily' AS SELECT * FROM iot VERSION AS OF 1;

INSERT OVERWRITE daily SELECT * FROM iot VERSION AS OF 2 ORDER BY dt, device_id, timestamp;

-- = 100000, 2539839.25, 5999980.0, 100000, 35
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM daily VERSION AS OF 0;

-- = 108448, 2798626.203125, 6577990.0, 100000, 35
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM daily;

-- 10. Three small inserts leave three small files. The first OPTIMIZE packs them, and the second finds nothing to do.
INSERT INTO daily SELECT id, timestamp, device_id, temperature, humidity, location, dt FROM late WHERE id % 60 = 0;
INSERT INTO daily SELECT id, timestamp, device_id, temperature, humidity, location, dt FROM late WHERE id % 60 = 20;
INSERT INTO daily SELECT id, timestamp, device_id, temperature, humidity, location, dt FROM late WHERE id % 60 = 40;
OPTIMIZE daily;
OPTIMIZE daily;

-- = 109448, 2933501.203125, 6627990.0, 101000, 36
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM daily;

-- 11. Delete more than was meant, and undo it. The restore also takes back the column that step 5 added.
-- = 6, 63854
DELETE FROM iot WHERE temperature > 25;

-- = 45070, 1043271.02734375, 2717023.0, 42585, 36
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM iot;

RESTORE TABLE iot TO VERSION AS OF 2;

-- = 108448, 2798626.203125, 6577990.0, 100000, 35
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM iot;

-- 12. Vacuum. Every file was in use within the week, so none goes, and version 1 can still be read.
-- = 0, 0, []
VACUUM iot RETAIN 168 HOURS;

-- = 100000, 2539839.25, 5999980.0, 100000, 35
SELECT count(*), sum(temperature), sum(humidity), count(location), count(DISTINCT dt) FROM iot VERSION AS OF 1;
