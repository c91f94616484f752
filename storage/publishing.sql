-- Format 1: comments, and what pull requests do to areas.

CREATE TABLE comments (
  id INTEGER PRIMARY KEY, sha TEXT NOT NULL UNIQUE, pr INTEGER,
  incident INTEGER NOT NULL REFERENCES incidents, state TEXT NOT NULL, body TEXT NOT NULL,
  created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, url TEXT NOT NULL
) STRICT;

CREATE TABLE comment_queue (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE area_touches (
  position INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
  area TEXT NOT NULL, path TEXT NOT NULL, function TEXT NOT NULL,
  PRIMARY KEY (position, area, path, function)
) STRICT, WITHOUT ROWID;
