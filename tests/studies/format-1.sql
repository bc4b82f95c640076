-- A store of format 1. Every later release must open it: never regenerate it.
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
INSERT INTO "cells" VALUES(1,'{"config": {"agents": ["tests.scripted:Dice", "tests.scripted:Dice"], "domain": "tests.scripted:TableDomain", "games": 1, "offer_cost": null, "rounds": null}, "seed": 1, "trial": "accord.studies.negotiations:Negotiations"}','{"Accord''s rules": 1, "tests.scripted:Dice": "1", "tests.scripted:TableDomain": "1"}','{"game": "int", "outcome": "text", "rounds": "int", "utility_0": "float", "utility_1": "float", "gain_0": "float", "gain_1": "float", "mediator_gain_0": "float", "mediator_gain_1": "float", "belief_correct_0": "float", "belief_correct_1": "float", "belief_chance": "float", "cost": "float", "frontier_distance": "float", "share_of_mediator": "float"}','{"domain": "tests.scripted:TableDomain", "agent_0": "tests.scripted:Dice", "agent_1": "tests.scripted:Dice"}',0,2);
INSERT INTO "cells" VALUES(2,'{"config": {"agents": ["tests.scripted:Broken", "tests.scripted:Broken"], "domain": "tests.scripted:TableDomain", "games": 1, "offer_cost": null, "rounds": null}, "seed": 1, "trial": "accord.studies.negotiations:Negotiations"}','{"Accord''s rules": 1, "tests.scripted:Broken": "1", "tests.scripted:TableDomain": "1"}','{"game": "int", "outcome": "text", "rounds": "int", "utility_0": "float", "utility_1": "float", "gain_0": "float", "gain_1": "float", "mediator_gain_0": "float", "mediator_gain_1": "float", "belief_correct_0": "float", "belief_correct_1": "float", "belief_chance": "float", "cost": "float", "frontier_distance": "float", "share_of_mediator": "float"}','{"domain": "tests.scripted:TableDomain", "agent_0": "tests.scripted:Broken", "agent_1": "tests.scripted:Broken"}',1,2);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    package_version TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "runs" VALUES(1,'2026-12-25T10:57:53.385041+00:00','0.1.0','{"version": 1, "seed": 1, "repetitions": 2, "games": 1, "domains": ["tests.scripted:TableDomain"], "pairings": [["tests.scripted:Dice", "tests.scripted:Dice"], ["tests.scripted:Broken", "tests.scripted:Broken"]], "self_play": true, "parameters": {}, "events": true, "timeout_seconds": 600.0}');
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
INSERT INTO "trials" VALUES(1,0,124565765931686,1,3.578309999738849001e-03,NULL,NULL,'[[0,"agreement",3,0.0,3.0,-1.0,2.0,1.0,1.0,null,null,null,0.0,0.0,0.5]]',X'78019592C14EC3301044FF65CFA14A0B5C72E62FA2082DF6B6B248BCC1DE1CAAAAFFCEA40D511BD1208EF6C86F66D65BD727CAF2354874425559103BD344551CDA1687C187AB723DF79C24DA8FFA19A2A78AB271322AA8E763AB8C9B1379ED384468C61FAD40E303DE65AA6A32C99637D9A5D09BF8EA2DC0B7F8F5B60132A9A9D316246E4D52640BF1F0A4FBBDA48C674987E881DD96487EB97D779A11B0DC94E773715B6D3B571B4B3EE805692A05E75EF318EDB69630A22CC9BB993C7A3C2043FA9BBC5B647E9EC92B9961FF7FF2CB4C5EC90CFB89CCCE497FFFC78BA8AF33707D73603C3105CB73375D1DCC69872DC4B624916EDCB482FC65E6984CD37C037756E4DD');
INSERT INTO "trials" VALUES(1,1,139152136450059,1,1.21944700003950856626e-03,NULL,NULL,'[[0,"agreement",1,2.0,2.0,1.0,1.0,1.0,1.0,null,null,null,0.0,0.0,1.0]]',X'78017D91B16EC3300C44FF85B31BD8EDE6B97F6118052B3181505974256A0882FC7BCF8D632441D3913CF0F18E1C861315F9AE929C50DF36C4CE34539F6A8C28AA0F17E552CF9C25D955FD0AC9534FC5381B3534F3312AA37322AF138704CDF8330A343E60AE503F9049B1B22B2E87D9C4F7EF017B9B3FBB2390594D9D4690389AE4C416D2E145F77BC90563596BF2C0762D9CFF763F9C16186C77EDF9DCDC46EBB6684BC827B920ADA1B079D6B258BB8D250C2BDD03F975232F3B9E9021AD64764EE6FB7B3D00DF36E0FF5FC0E2952978C49D53ADE674C24771F92C322D5F6BC85FFD8FE30FB6ACA9A6');
INSERT INTO "trials" VALUES(2,1,139152136450059,1,0.00427976499986471,'ZeroDivisionError: no idea [Seat 0 (tests.scripted:Broken) failed after 0 offers.]','Traceback','[]',NULL);
INSERT INTO "trials" VALUES(2,0,124565765931686,1,2.56177299979754025116e-03,'ZeroDivisionError: no idea [Seat 0 (tests.scripted:Broken) failed after 0 offers.]','Traceback','[]',NULL);
COMMIT;
PRAGMA application_id = 1094927172;
PRAGMA user_version = 1;
