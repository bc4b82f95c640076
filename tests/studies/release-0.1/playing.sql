-- The store of playing.toml, as release 0.1 wrote it. Never regenerate it.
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
INSERT INTO "cells" VALUES(1,'{"config": {"agents": ["mine:Mine", "hardliner"], "domain": "linear:issues=3,values=3,opposition=1", "games": 1, "offer_cost": null, "rounds": 4}, "seed": 0, "trial": "accord.studies.negotiations:Negotiations"}','{"Accord''s rules": 1, "hardliner": "1", "linear": "1", "mine:Mine": "1"}','{"game": "int", "outcome": "text", "rounds": "int", "utility_0": "float", "utility_1": "float", "gain_0": "float", "gain_1": "float", "mediator_gain_0": "float", "mediator_gain_1": "float", "belief_correct_0": "float", "belief_correct_1": "float", "belief_chance": "float", "cost": "float", "frontier_distance": "float", "share_of_mediator": "float"}','{"domain": "linear:issues=3,values=3,opposition=1", "agent_0": "mine:Mine", "agent_1": "hardliner", "round_limit": 4}',0,2);
INSERT INTO "cells" VALUES(2,'{"config": {"agents": ["boulware", "conceder"], "domain": "linear:issues=3,values=3,opposition=1", "games": 1, "offer_cost": null, "rounds": 4}, "seed": 0, "trial": "accord.studies.negotiations:Negotiations"}','{"Accord''s rules": 1, "boulware": "1", "conceder": "1", "linear": "1"}','{"game": "int", "outcome": "text", "rounds": "int", "utility_0": "float", "utility_1": "float", "gain_0": "float", "gain_1": "float", "mediator_gain_0": "float", "mediator_gain_1": "float", "belief_correct_0": "float", "belief_correct_1": "float", "belief_chance": "float", "cost": "float", "frontier_distance": "float", "share_of_mediator": "float"}','{"domain": "linear:issues=3,values=3,opposition=1", "agent_0": "boulware", "agent_1": "conceder", "round_limit": 4}',1,2);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    package_version TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "runs" VALUES(1,'2026-12-31T03:42:46.545531+00:00','0.1.0','{"version": 1, "seed": 0, "repetitions": 2, "parameters": {}, "events": false, "timeout_seconds": 600.0, "games": 1, "domains": ["linear:issues=3,values=3,opposition=1"], "pairings": [["mine:Mine", "hardliner"], ["boulware", "conceder"]], "self_play": true, "rounds": [4], "folder": ".."}');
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
INSERT INTO "trials" VALUES(1,0,203986569477191,1,1.24117869999622598697e-02,NULL,NULL,'[[0,"timeout",4,0.0,0.0,0.0,0.0,0.561187502152025,0.5750153456676217,null,null,null,0.0,0.8034762350716314,0.0]]',NULL);
INSERT INTO "trials" VALUES(2,0,203986569477191,1,8.20093700002644254709e-03,NULL,NULL,'[[0,"timeout",4,0.0,0.0,0.0,0.0,0.561187502152025,0.5750153456676217,null,null,null,0.0,0.8034762350716314,0.0]]',NULL);
INSERT INTO "trials" VALUES(1,1,233878187178313,1,6.72073600003386673051e-03,NULL,NULL,'[[0,"timeout",4,0.0,0.0,0.0,0.0,0.5699809502176607,0.5480253007296187,null,null,null,0.0,0.7907022283077344,0.0]]',NULL);
INSERT INTO "trials" VALUES(2,1,233878187178313,1,6.034546999956091895e-03,NULL,NULL,'[[0,"timeout",4,0.0,0.0,0.0,0.0,0.5699809502176607,0.5480253007296187,null,null,null,0.0,0.7907022283077344,0.0]]',NULL);
COMMIT;
PRAGMA application_id = 1094927172;
PRAGMA user_version = 1;
