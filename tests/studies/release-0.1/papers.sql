-- Written by release 0.1. Every later release must open it: never regenerate it.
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
INSERT INTO "cells" VALUES(1,'{"config": {"branches": 1000000, "domain": "hypercube:issues=50", "group": "50", "table": "3"}, "seed": 0, "trial": "accord.studies.papers.gdl_trials:IssueExploration"}','{"Accord''s rules": 1, "the domain''s files": null}','{"branches": "int", "correct": "int", "build_seconds": "float", "explore_seconds": "float", "reservation_seconds": "float"}','{"table": "3", "group": "50", "domain": "hypercube:issues=50"}',0,1);
INSERT INTO "cells" VALUES(2,'{"config": {"branches": 1000000, "domain": "gdl-trails:size=4,chips=4,rounds=12,kind=moving-pays", "exact": true, "group": "4 x 4, 4 chips", "table": "small"}, "seed": 0, "trial": "accord.studies.papers.gdl_trials:BoardExploration"}','{"Accord''s rules": 1, "the domain''s files": null}','{"branches": "int", "correct": "int", "build_seconds": "float", "explore_seconds": "float", "reservation_seconds": "float"}','{"table": "small", "group": "4 x 4, 4 chips", "domain": "gdl-trails:size=4,chips=4,rounds=12,kind=moving-pays"}',1,1);
INSERT INTO "cells" VALUES(3,'{"config": {"domain": "queue-stack:balance=0.1", "name": "balance=0.1", "part": "sweep", "seats": ["arguing", "arguing"], "setting": "arguments"}, "seed": 0, "trial": "accord.studies.papers.argument_trials:QueueStackGame"}','{"Accord''s rules": 1, "the domain''s files": null}','{"payoff_0": "int", "payoff_1": "int", "reward_0_round_1": "int", "reward_0_round_2": "int", "reward_0_round_3": "int", "reward_0_round_4": "int", "reward_0_round_5": "int", "reward_0_round_6": "int", "reward_0_round_7": "int", "reward_0_round_8": "int", "reward_0_round_9": "int", "reward_0_round_10": "int", "reward_1_round_1": "int", "reward_1_round_2": "int", "reward_1_round_3": "int", "reward_1_round_4": "int", "reward_1_round_5": "int", "reward_1_round_6": "int", "reward_1_round_7": "int", "reward_1_round_8": "int", "reward_1_round_9": "int", "reward_1_round_10": "int", "steps": "float", "proposal_units": "float", "argument_units": "float", "agreed": "float", "accepted_0": "float", "accepted_1": "float", "caught": "float", "worlds_0": "float", "worlds_2": "float", "worlds_5": "float", "worlds_10": "float", "worlds_15": "float", "worlds_20": "float", "worlds_30": "float", "worlds_40": "float", "worlds_60": "float", "worlds_80": "float", "worlds_120": "float", "worlds_160": "float", "worlds_240": "float", "worlds_320": "float", "worlds_end": "float"}','{"part": "sweep", "name": "balance=0.1", "setting": "arguments", "domain": "queue-stack:balance=0.1"}',2,1);
INSERT INTO "cells" VALUES(4,'{"config": {"domain": "linear:issues=4,reservation=0.5,seed=4", "name": "Generated 4", "part": "other", "seats": ["arguing:bar=offer", "arguing:bar=offer"], "setting": "arguments, bar=offer"}, "seed": 0, "trial": "accord.studies.papers.argument_trials:OneNegotiation"}','{"Accord''s rules": 1, "the domain''s files": null}','{"payoff_0": "float", "payoff_1": "float", "steps": "float", "proposal_units": "float", "argument_units": "float", "agreed": "float", "accepted_0": "float", "accepted_1": "float", "caught": "float"}','{"part": "other", "name": "Generated 4", "setting": "arguments, bar=offer", "domain": "linear:issues=4,reservation=0.5,seed=4"}',3,1);
INSERT INTO "cells" VALUES(5,'{"config": {"checkpoints": "papers/models", "data": "dialogues.jsonl", "model": "frequency", "most_dialogues": 8, "recipe": {"epochs": 1}, "utility": null}, "seed": 0, "trial": "accord.studies.papers.mental_state_trials:Ablation"}','{"Accord''s rules": 1, "the dialogues": "1f14eafc9d6cb279", "the utility model": null}','{"split": "text", "task": "text", "checkpoint": "text", "dialogue": "int", "ranker": "int", "mask": "int", "utility": "int", "blend": "int", "gold_refused": "int", "epoch": "int", "chance": "float", "weight": "float", "training_seconds": "float"}','{"model": "frequency"}',4,1);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    package_version TEXT NOT NULL,
    spec TEXT NOT NULL
);
INSERT INTO "runs" VALUES(1,'2026-12-31T06:50:55.972191+00:00','0.1.0','{"title": "A cell of each paper''s trials", "folder": ".."}');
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
INSERT INTO "trials" VALUES(1,0,203986569477191,1,4.98534285700043255928e+00,NULL,NULL,'[[1000000,1,2.4281057410007634,0.46155069599990384,0.0019076320004387526]]',NULL);
INSERT INTO "trials" VALUES(2,0,203986569477191,1,8.84329877000709529966e-01,NULL,NULL,'[[1000000,1,0.19055488699996204,0.12199183200027619,0.4029920940010925]]',NULL);
INSERT INTO "trials" VALUES(3,0,203986569477191,1,1.03359988999727647751e-01,NULL,NULL,'[[8,6,0,0,2,3,3,5,6,7,7,8,0,1,1,2,3,4,4,5,6,6,39.7,77.4,41.9,0.6,0.3,0.3,0.0,1.0,0.7050698274520517,0.2031958614026863,0.16574460720022013,0.13905525772038374,0.1309969368060349,0.12300860052773901,0.11529748984077788,0.10373272826195475,0.10065739364565532,0.09532623703009105,0.09532623703009105,0.09532623703009105,0.09532623703009105,0.09532623703009105]]',NULL);
INSERT INTO "trials" VALUES(4,0,203986569477191,1,3.78087019998929463326e-02,NULL,NULL,'[[0.18365957571797753,0.1869721274871009,418.0,1668.0,0.0,1.0,0.0,1.0,0.0]]',NULL);
INSERT INTO "trials" VALUES(5,0,203986569477191,1,1.73169480003707576543e-02,NULL,NULL,'[["test","speech",null,0,0,null,null,null,null,null,0.3333333333333333,null,null],["test","action",null,0,0,0,null,null,0,null,0.047619047619047616,null,null],["test","action",null,0,0,0,null,null,0,null,0.047619047619047616,null,null],["test","emote",null,0,0,null,null,null,null,null,0.045454545454545456,null,null],["test","speech",null,0,1,null,null,null,null,null,0.3333333333333333,null,null],["test","speech",null,0,0,null,null,null,null,null,0.3333333333333333,null,null],["test","action",null,0,0,0,null,null,0,null,0.047619047619047616,null,null]]',NULL);
COMMIT;
PRAGMA application_id = 1094927172;
PRAGMA user_version = 1;
