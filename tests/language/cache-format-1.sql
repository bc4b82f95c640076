-- A cache of replies in format 1. Every later release must replay it.
PRAGMA application_id = 1097028208;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE replies (key BLOB PRIMARY KEY, reply TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "replies" VALUES(X'2B70FCD47AA1E785D476FA838B01B1CED10B1A2AECE945A5E0B07B1F627D6B36','{"text": "No.", "prompt_tokens": 20, "reply_tokens": 5, "cut_off": false, "likelihoods": null, "trimmed": null}');
INSERT INTO "replies" VALUES(X'66E791CE48D7FC01E50F4D5B02A0A871EFDAA7E03D68B0E73691AA4582CA0A73','{"text": "Remark 827962293.", "prompt_tokens": 20, "reply_tokens": 5, "cut_off": false, "likelihoods": null, "trimmed": null}');
INSERT INTO "replies" VALUES(X'9501BFB117DA1A53E6CA6D0ABA3FD1570E90FBBBC69C62F4B04FAEE6F021AF90','{"text": "Remark 1213944928.", "prompt_tokens": 20, "reply_tokens": 5, "cut_off": false, "likelihoods": null, "trimmed": null}');
COMMIT;
