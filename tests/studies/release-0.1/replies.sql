-- The cache of those 3 calls, as release 0.1 wrote it. Never regenerate it.
BEGIN TRANSACTION;
CREATE TABLE replies (key BLOB PRIMARY KEY, reply TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "replies" VALUES(X'80333DDF292CC2D013CF6E845B98589887A3C818E779D76463C573FD7428ED60','{"text": "no", "prompt_tokens": 20, "reply_tokens": 5, "cut_off": false, "likelihoods": null, "trimmed": null}');
INSERT INTO "replies" VALUES(X'861C80A8485E2B38DCDB0826D19C381D77D654EEE0FF1FFB17F75E559BFA3EE9','{"text": "yes", "prompt_tokens": 20, "reply_tokens": 5, "cut_off": false, "likelihoods": null, "trimmed": null}');
INSERT INTO "replies" VALUES(X'976C8622A8F1323B1E9BE56BBE551F60424A5290EED54418FE52A088BFC9DD7A','{"text": "yes", "prompt_tokens": 20, "reply_tokens": 5, "cut_off": false, "likelihoods": null, "trimmed": null}');
COMMIT;
PRAGMA application_id = 1097028208;
PRAGMA user_version = 1;
