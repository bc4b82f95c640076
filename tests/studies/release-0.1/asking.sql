-- The store of asking.toml after 3 of its 4 calls, as release 0.1 wrote it. Never regenerate it.
BEGIN TRANSACTION;
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL,     -- the trial, its config and the study's seed
    version TEXT NOT NULL,
    columns TEXT NOT NULL,
    labels TEXT NOT NULL,
    position INTEGER,           -- in the latest run's study, or NULL if it has left it
    repetitions INTEGER NOT NULL,
    UNIQUE (identity, version)
);
INSERT INTO "cells" VALUES(1,'{"config": {"agent": "llm:model=openai:m", "items": 2, "questions": "paper"}, "seed": 0, "trial": "accord.studies.questions.trial:Evaluation"}','{"Accord''s questions": 1}','{"game": "int", "question": "text", "group": "text", "right": "text", "answer": "text", "correct": "float", "chance": "float", "likelihood": "float", "calls": "int", "tokens": "int", "failures": "int"}','{"questions": "paper", "agent": "llm:model=openai:m"}',0,2);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    package_version TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "runs" VALUES(1,'2026-12-31T03:42:49.328526+00:00','0.1.0','{"version": 1, "seed": 0, "repetitions": 2, "parameters": {}, "events": false, "timeout_seconds": 86400.0, "questions": ["paper"], "items": 2, "agents": ["llm:model=openai:m"], "folder": ".."}');
CREATE TABLE trials (
    cell INTEGER NOT NULL REFERENCES cells,
    repetition INTEGER NOT NULL,
    seed INTEGER NOT NULL,
    run INTEGER NOT NULL REFERENCES runs,
    seconds REAL NOT NULL,
    error TEXT,
    traceback TEXT,
    rows TEXT NOT NULL,         -- a list of rows, each in the order of the cell's columns
    events BLOB,                -- a list of events for each row, compressed with zlib
    PRIMARY KEY (cell, repetition)
);
INSERT INTO "trials" VALUES(1,0,203986569477191,1,2.76413272700000334225e+00,NULL,NULL,'[[0,"missed the news","missed the news","no","yes",0.0,0.5,null,1,25,0],[1,"read the news","read the news","yes","yes",1.0,0.5,null,1,25,0]]',NULL);
COMMIT;
PRAGMA application_id = 1094927172;
PRAGMA user_version = 1;
