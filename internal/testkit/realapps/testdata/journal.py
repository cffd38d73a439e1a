"""Given items, makes a database note their changes. Otherwise prints those notes."""

import json
import sqlite3
import sys

db = sqlite3.connect(sys.argv[1])
if len(sys.argv) == 2:
    for (line,) in db.execute("SELECT DISTINCT line FROM test_journal"):
        print(line)
    sys.exit()

db.execute("CREATE TABLE test_journal (line TEXT)")
for number, item in enumerate(json.loads(sys.argv[2])):
    table, columns = item["Table"], item["Columns"].split()
    known = [row[1] for row in db.execute(f'PRAGMA table_info("{table}")')]
    assert known and set(columns) <= set(known), f"{table} has only {known}"
    db.execute(f'SELECT 1 FROM "{table}" t WHERE ' + (item["Where"] or "1").replace("ROW.", "t."))
    for change, event, row in [("made", "INSERT", "NEW"), ("edited", "UPDATE", "NEW"), ("deleted", "DELETE", "OLD")]:
        when = (item["Where"] or "1").replace("ROW.", row + ".")
        if event == "UPDATE" and columns:
            when += " AND (" + " OR ".join(f'OLD."{c}" IS NOT NEW."{c}"' for c in columns) + ")"
        db.execute(f"""CREATE TRIGGER test_{number}_{change} AFTER {event} ON "{table}" WHEN {when}
            BEGIN INSERT INTO test_journal VALUES ('{item["Name"]} {change}'); END""")
db.commit()
db.close()
