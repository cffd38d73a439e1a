"""Writes a small database of stock, for the apps that show any database."""

import sqlite3
import sys

db = sqlite3.connect(sys.argv[1])
db.execute("CREATE TABLE item (name TEXT NOT NULL, id INTEGER NOT NULL PRIMARY KEY, price INTEGER, active BOOLEAN, data TEXT)")
names = [f"{colour} {thing}" for thing in "mug spade lamp kettle chair rake".split() for colour in "Red Blue Green White".split()]
db.executemany("INSERT INTO item VALUES (?, ?, ?, ?, NULL)", [(name, i + 1, 4 + i * 37 % 120, i % 4 != 1) for i, name in enumerate(names)])
db.commit()
