-- Three games as the first release stored them. FOLDER stands for where picnic.toml is.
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
INSERT INTO "cells" VALUES(1,'{"config": {"agents": ["person", "hardliner"], "domain": "casino", "games": 1, "offer_cost": null, "rounds": 6}, "seed": 0, "trial": "accord.web.person:Played"}','{"Accord''s rules": 1, "casino": "1", "hardliner": "1"}','{"game": "int", "outcome": "text", "rounds": "int", "utility_0": "float", "utility_1": "float", "gain_0": "float", "gain_1": "float", "mediator_gain_0": "float", "mediator_gain_1": "float", "belief_correct_0": "float", "belief_correct_1": "float", "belief_chance": "float", "cost": "float", "frontier_distance": "float", "share_of_mediator": "float"}','{"domain": "casino", "agent_0": "person", "agent_1": "hardliner", "round_limit": 6}',0,1);
INSERT INTO "cells" VALUES(2,'{"config": {"agents": ["person", "hardliner"], "domain": "FOLDER/picnic.toml", "games": 1, "offer_cost": null, "rounds": 6}, "seed": 0, "trial": "accord.web.person:Played"}','{"FOLDER/picnic.toml": "a3be73968e8851ef", "Accord''s rules": 1, "hardliner": "1"}','{"game": "int", "outcome": "text", "rounds": "int", "utility_0": "float", "utility_1": "float", "gain_0": "float", "gain_1": "float", "mediator_gain_0": "float", "mediator_gain_1": "float", "belief_correct_0": "float", "belief_correct_1": "float", "belief_chance": "float", "cost": "float", "frontier_distance": "float", "share_of_mediator": "float"}','{"domain": "FOLDER/picnic.toml", "agent_0": "person", "agent_1": "hardliner", "round_limit": 6}',1,1);
INSERT INTO "cells" VALUES(3,'{"config": {"agents": ["person", "tests.scripted:Eager"], "domain": "FOLDER/picnic.toml", "games": 1, "offer_cost": null, "rounds": 6}, "seed": 0, "trial": "accord.web.person:Played"}','{"FOLDER/picnic.toml": "a3be73968e8851ef", "Accord''s rules": 1, "tests.scripted:Eager": "1"}','{"game": "int", "outcome": "text", "rounds": "int", "utility_0": "float", "utility_1": "float", "gain_0": "float", "gain_1": "float", "mediator_gain_0": "float", "mediator_gain_1": "float", "belief_correct_0": "float", "belief_correct_1": "float", "belief_chance": "float", "cost": "float", "frontier_distance": "float", "share_of_mediator": "float"}','{"domain": "FOLDER/picnic.toml", "agent_0": "person", "agent_1": "tests.scripted:Eager", "round_limit": 6}',2,1);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    package_version TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "runs" VALUES(1,'2026-12-31T03:46:47.760331+00:00','0.1.0','{"title": "Games that people played", "collection": true, "folder": ".."}');
INSERT INTO "runs" VALUES(2,'2026-12-31T03:46:48.486227+00:00','0.1.0','{"title": "Games that people played", "collection": true, "folder": ".."}');
INSERT INTO "runs" VALUES(3,'2026-12-31T03:46:48.598095+00:00','0.1.0','{"title": "Games that people played", "collection": true, "folder": ".."}');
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
INSERT INTO "trials" VALUES(1,0,124565765931686,1,3.48403370001051371218e-02,NULL,NULL,'[[0,"agreement",2,0.0,36.0,-5.0,31.0,14.0,18.0,null,null,null,0.0,0.0,0.8125]]',X'78018D92DB6AC3300C86DF45B7F34677601781DEF6157611C210B6D299A556663B9411F2EEFBD3A6D95268D88DB10ED6A7DF5259F694E4AB9360858A8D21B6592315A16B1A189DF3E7C8D96E394AC897E8A70F8E0A4A996326432D7F37CAF0F4E4F4C03E206639F9A045ED63CA5B9C72547577F5781C394B3449AC06B73D1967FF250B15790F5AA2A2A45662D200D70747D7F820912A10A366B5DA00C40DAA05CE3EECEFB5AE918EE4A85D7078FF6AE8E47BB79AD0FDE661330CE6AFEEC759F7F803374423342906B7D524579A85D1484F3B88A3E2D9D0DB28F074DB4DC2610C57E4A7993CF670838CD0FFC9687322E3F64B86E4A5667438CD7A4533DA9BC86CADB4CB315F157C990BAE2F0FC0534DC1FE2CF646BB6CF58045C4E8A3C8615C36436EF1B32BFAAAEA07B41CF133');
INSERT INTO "trials" VALUES(2,0,139152136450059,2,3.72492520000378135591e-02,NULL,NULL,'[[0,"agreement",2,6.694329500821695,92.83177667225559,-13.38865900164339,83.54859900503003,20.0,60.0,null,null,null,0.0,0.0,0.8769992500423329]]',X'780195524B6E84300CBD8BD7B4A21F75C15510AADCC430D164EC34098B0A71F73A3314152A46EAD27EB1DF276EDB09127D8EC486A0A92B40932542C3A3F75A8CD6DD905B1D3012E71FF4ECD842032963CC5041C02F2FA89D09AC5CD0B162C1197646411C743041D342A09884B575C268BD638AD0E970942C46BCCEA0CF1419B3E3E141FA5E9FEBE328235B9D7FABE0DA7B37925448FD58CF73F5DBC2D36AA19839D0AFD0225E798324DAC927542113F422C5607057DC6389083E08CD09E61DEDF34A5B041CD02AF40FDA845ED3D46816620DFFFC87F765E5BD6357C52DBC680C85ED67ED8CBCAE0BEF9F80122F3B49AF60F3FB3266239792150E91E8524EA602BB0DF5C85DD77D0314DEDBC9');
INSERT INTO "trials" VALUES(3,0,271427386664195,3,8.04961099993306561373e-03,NULL,NULL,'[[0,"agreement",1,81.8188823000027,9.634924839989962,57.27321761000189,0.0,20.0,60.0,null,null,null,0.0,28.284271247461902,0.7159152201250236]]',X'78018D514B4EC4300CBD8BD765544062D13DA7A82AE449DC1291C6217116A8EADD71664AC5541AC4D27EF6FBD87DBF40A6CF42C110746D0368841374A178AF45B1EE8A5CEB888982FCA01F2E58E8200B268106227E7946ED2C60794617148BCE046714C4491733743D444A9983B684B2E45336C94521DBBDEA48824179120B1BF6BA8E5E28051417A6071E47DDD4BDC42558A57A69E0D27B339CD5537B6AD7B5F99DE6714F5373DD89A2D096437523673A242154230B8CCC97AC5C621DF058CF056742F30EEB41F769D7AD0EEEE82AB4E9A231146F0F78207CDE09FF7E8B0A6F9CA49FB9F90817313C57CF3825A2B9BEB101FBBF74C3F00D1B00B90D');
COMMIT;
PRAGMA application_id = 1094927172;
PRAGMA user_version = 1;
