-- A game that a person played, as release 0.1 wrote it. Never regenerate it.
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
INSERT INTO "cells" VALUES(1,'{"config": {"agents": ["person", "boulware"], "domain": "linear", "games": 1, "offer_cost": null, "rounds": 4}, "seed": 0, "trial": "accord.web.person:Played"}','{"Accord''s rules": 1, "boulware": "1", "linear": "1"}','{"game": "int", "outcome": "text", "rounds": "int", "utility_0": "float", "utility_1": "float", "gain_0": "float", "gain_1": "float", "mediator_gain_0": "float", "mediator_gain_1": "float", "belief_correct_0": "float", "belief_correct_1": "float", "belief_chance": "float", "cost": "float", "frontier_distance": "float", "share_of_mediator": "float"}','{"domain": "linear", "agent_0": "person", "agent_1": "boulware", "round_limit": 4}',0,1);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    package_version TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "runs" VALUES(1,'2026-12-31T04:06:24.672431+00:00','0.1.0','{"title": "Games that people played", "collection": true, "folder": ".."}');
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
INSERT INTO "trials" VALUES(1,0,1,1,6.90783699997155054006e-03,NULL,NULL,'[[0,"withdrawal",0,0.0,0.0,0.0,0.0,0.9085979149654246,0.7336527524261116,null,null,null,0.0,1.0393947985740999,0.0]]',X'78017D50CB6AC3400CFC179DDDE0969EFC2BC614755749976E2457BB8B09C1FFDEC993A6D09E84349AD168C6F14845BE9A68101AFA8E3854731AB4E58CA6C574412EFDCC2E5A6FE867D2480395CA5EA9A3990FD918932345DB73526039A9B003E41D8885869166F1628AD1BBB5BC40902670DDAA05CBA070AEE2CA35E9EEC9B65B6C63D7AD6904FDB5A3F3EC2D58818F7ED3AF6BF7F383E7FB07A75FFEB00FE8EA7D49F5233A2F0FF67F49BEDC25FF0F05A7AFAA825C1EF2B05683ED1130DD0E72C646149473D4EB3A4DDFF7548643');
COMMIT;
PRAGMA application_id = 1094927172;
PRAGMA user_version = 1;
