CREATE TABLE records_info (
	id INTEGER NOT NULL,
	format_version INTEGER NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO records_info VALUES (1, 1);
CREATE TABLE access_key (
	id VARCHAR NOT NULL,
	digest VARCHAR NOT NULL,
	index_name VARCHAR NOT NULL,
	name VARCHAR NOT NULL,
	admin BOOLEAN NOT NULL,
	origins JSON NOT NULL,
	rate INTEGER NOT NULL,
	created DATE NOT NULL,
	revoked BOOLEAN NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (digest)
);
INSERT INTO access_key VALUES ('760e819b', '47a0acb8bc09c60fd97eeced2cebf10612e6a1db3af0ac3fc9a433ad365c3b70', '@INDEX@', 'site', 0, '["https://school.example", "http://localhost:3000"]', 30, '2025-03-01', 0);
INSERT INTO access_key VALUES ('433d2e44', 'a79a9964025b60324a3a06793a21298fe1af0e47c98fd1b4378895519177ace0', '@INDEX@', 'admin', 1, '[]', 0, '2025-03-02', 0);
INSERT INTO access_key VALUES ('1f8f2b1a', '947bd8926e6f77f803667f632760bb2f24dc9e66625b50945913b8082826f3cb', '@INDEX@', 'revoked', 1, '[]', 20, '2025-03-03', 1);
INSERT INTO access_key VALUES ('dda748a6', 'fae2d0b72d90f055ca6514b7569a215f7f389c74fd441018a8bcf648d11f78db', '@INDEX@-2', 'other course', 1, '[]', 0, '2025-03-04', 0);
CREATE TABLE asked (
	id VARCHAR NOT NULL,
	index_name VARCHAR NOT NULL,
	day DATE NOT NULL,
	question VARCHAR NOT NULL,
	squashed VARCHAR NOT NULL,
	answer VARCHAR NOT NULL,
	declined BOOLEAN NOT NULL,
	helpful BOOLEAN,
	comment VARCHAR,
	PRIMARY KEY (id)
);
INSERT INTO asked VALUES ('1e029a8a3f415b024a146cf0d98a98e1', '@INDEX@', '2025-03-09', 'When does the sluice open?', 'whendoesthesluiceopen', 'The sluice opens at dawn to flush the channel [1].', 0, 1, 'Clear, merci à vous');
INSERT INTO asked VALUES ('cf999661f967bdafdf0e7337420c13f8', '@INDEX@', '2025-03-10', 'When does the sluice open?', 'whendoesthesluiceopen', 'The sluice opens at dawn to flush the channel [1].', 0, 0, NULL);
INSERT INTO asked VALUES ('f5d40f6ce079d1b987376f07bcb81287', '@INDEX@', '2025-03-11', 'When does the sluice open', 'whendoesthesluiceopen', 'The sluice opens at dawn to flush the channel [1].', 0, 1, NULL);
INSERT INTO asked VALUES ('fdc8c0388fe881c3a0661970ef3f6df0', '@INDEX@', '2025-03-10', 'Who won the 1998 World Cup?', 'whowonthe1998worldcup', 'The course material doesn''t say.', 1, 0, 'It''s in "week 2", isn''t it?');
INSERT INTO asked VALUES ('148ded7e8a34888d396cab3b80d27f58', '@INDEX@', '2025-03-12', 'How much salt does brackish water hold?', 'howmuchsaltdoesbrackishwaterhold', 'Brackish water holds up to 30 grams of salt in each litre [1].', 0, NULL, NULL);
INSERT INTO asked VALUES ('df111a3b3df245ada90802389a78cdc2', '@INDEX@-2', '2025-03-12', 'Who asked in another course?', 'whoaskedinanothercourse', 'The course material doesn''t say.', 1, NULL, NULL);
CREATE INDEX ix_asked_day ON asked (day);
CREATE TABLE usage (
	bucket VARCHAR NOT NULL,
	started FLOAT NOT NULL,
	requests INTEGER NOT NULL,
	PRIMARY KEY (bucket)
);
CREATE INDEX ix_usage_started ON usage (started);
CREATE TABLE course (
	id VARCHAR NOT NULL,
	place VARCHAR NOT NULL,
	index_name VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO course VALUES ('f5b165224a58b791', '@COURSE@', '@INDEX@');
CREATE TABLE exchange (
	id INTEGER NOT NULL,
	course_id VARCHAR NOT NULL,
	conversation VARCHAR NOT NULL,
	asked_at FLOAT NOT NULL,
	question VARCHAR NOT NULL,
	content VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO exchange VALUES (1, 'f5b165224a58b791', '1bcccea696762e61', 1741251600.0, 'When does the sluice open?', '{"question":"When does the sluice open?","found":{"question":"When does the sluice open?","passages":[{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":7.287},{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-11.045},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.234},{"source":"notes/tides.md","location":{"line":9,"heading":"Ranges"},"highlighted":false,"text":"Ranges\nHarbour | Range\nSaint-Malo | 12 m\nTromsø | 3 m","score":-11.418}]},"answer":{"status":"answered","answer":"The sluice opens at dawn to flush the channel [1].","citations":[{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"n":1,"quote":"The sluice opens at dawn to flush the channel.","url":"https://school.example/lecture.mp4#t=65"}],"related":[]}}');
INSERT INTO exchange VALUES (2, 'f5b165224a58b791', '1bcccea696762e61', 1741251660.0, 'Why does it open?', '{"question":"Why does it open?","found":{"question":"Why does the sluice open open?","passages":[{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":4.728},{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-11.059},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.42},{"source":"notes/tides.md","location":{"line":9,"heading":"Ranges"},"highlighted":false,"text":"Ranges\nHarbour | Range\nSaint-Malo | 12 m\nTromsø | 3 m","score":-11.451}]},"answer":{"status":"answered","answer":"The sluice opens at dawn to flush the channel [1].","citations":[{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"n":1,"quote":"The sluice opens at dawn to flush the channel.","url":"https://school.example/lecture.mp4#t=65"}],"related":[]}}');
INSERT INTO exchange VALUES (3, 'f5b165224a58b791', '16c6e9c92d99bf35', 1741338000.0, 'Who won the 1998 World Cup?', '{"question":"Who won the 1998 World Cup?","found":{"question":"Who won the 1998 World Cup?","passages":[{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-10.699},{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":-11.121},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.141},{"source":"notes/tides.md","location":{"line":9,"heading":"Ranges"},"highlighted":false,"text":"Ranges\nHarbour | Range\nSaint-Malo | 12 m\nTromsø | 3 m","score":-11.149}]},"answer":{"status":"declined","answer":"The course material doesn''t say.","citations":[],"related":[{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-10.699},{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":-11.121},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.141}]}}');
CREATE INDEX ix_exchange_course_id ON exchange (course_id);
CREATE INDEX ix_exchange_conversation ON exchange (conversation);
CREATE TABLE card (
	id VARCHAR NOT NULL,
	course_id VARCHAR NOT NULL,
	number INTEGER NOT NULL,
	is_cloze BOOLEAN NOT NULL,
	text VARCHAR NOT NULL,
	answer VARCHAR NOT NULL,
	topic VARCHAR NOT NULL,
	citations JSON NOT NULL,
	schedule VARCHAR NOT NULL,
	reviews JSON NOT NULL,
	retired BOOLEAN NOT NULL,
	dropped BOOLEAN NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO card VALUES ('df6af1d8303e61cd', 'f5b165224a58b791', 0, 1, 'Brackish water holds up to 30 grams of salt in each litre.', '30', 'Estuaries (Li, Ana)', '[{"source": "My Clippings.txt", "location": {"page": 7, "heading": "Estuaries (Li, Ana)"}, "highlighted": true, "n": 1, "quote": "Brackish water holds up to 30 grams of salt in each litre.", "url": null}]', '{"card_id": 0, "state": 1, "step": 0, "stability": 0.212, "difficulty": 6.4133, "due": "2025-03-02T09:01:00+00:00", "last_review": "2025-03-02T09:00:00+00:00"}', '["{\"card_id\": 0, \"rating\": 1, \"review_datetime\": \"2025-03-02T09:00:00+00:00\", \"review_duration\": null}"]', 0, 0);
INSERT INTO card VALUES ('c4bb86c3d1c42710', 'f5b165224a58b791', 1, 1, 'Spring tides occur every 14 days, when the Sun and the Moon pull along one line.', '14', 'Tides › Causes', '[{"source": "notes/tides.md", "location": {"line": 5, "heading": "Causes"}, "highlighted": false, "n": 1, "quote": "Spring tides occur every 14 days, when the Sun and the Moon pull along one line.", "url": "https://school.example/tides"}]', '{"card_id": 1, "state": 2, "step": null, "stability": 7.517359325415191, "difficulty": 4.748284761594571, "due": "2025-03-11T09:00:00+00:00", "last_review": "2025-03-05T09:00:00+00:00"}', '["{\"card_id\": 1, \"rating\": 3, \"review_datetime\": \"2025-03-02T09:00:00+00:00\", \"review_duration\": null}", "{\"card_id\": 1, \"rating\": 3, \"review_datetime\": \"2025-03-02T09:10:00+00:00\", \"review_duration\": null}", "{\"card_id\": 1, \"rating\": 2, \"review_datetime\": \"2025-03-05T09:00:00+00:00\", \"review_duration\": null}"]', 0, 0);
INSERT INTO card VALUES ('3c344c4189eb2f1e', 'f5b165224a58b791', 2, 1, 'The tidal bore travels 34 kilometres up the Severn against the current.', '34', 'Tides › Causes', '[{"source": "notes/tides.md", "location": {"line": 7, "heading": "Causes"}, "highlighted": false, "n": 1, "quote": "The tidal bore travels 34 kilometres up the Severn against the current.", "url": "https://school.example/tides"}]', '{"card_id": 2, "state": 2, "step": null, "stability": 8.2956, "difficulty": 1.0, "due": "2025-03-13T09:00:00+00:00", "last_review": "2025-03-03T09:00:00+00:00"}', '["{\"card_id\": 2, \"rating\": 4, \"review_datetime\": \"2025-03-03T09:00:00+00:00\", \"review_duration\": null}"]', 1, 0);
INSERT INTO card VALUES ('7bd5d47e446fcec2', 'f5b165224a58b791', 3, 1, 'The lunar day lasts 24 hours and 50 minutes.', '24', 'Tides › Causes', '[{"source": "notes/tides.md", "location": {"line": 5, "heading": "Causes"}, "highlighted": false, "n": 1, "quote": "The lunar day lasts 24 hours and 50 minutes.", "url": "https://school.example/tides"}]', '{"card_id": 3, "state": 1, "step": 1, "stability": 2.3065, "difficulty": 2.118103970459016, "due": "2025-03-03T09:10:00+00:00", "last_review": "2025-03-03T09:00:00+00:00"}', '["{\"card_id\": 3, \"rating\": 3, \"review_datetime\": \"2025-03-03T09:00:00+00:00\", \"review_duration\": null}"]', 0, 1);
INSERT INTO card VALUES ('a3d811736110e578', 'f5b165224a58b791', 4, 1, 'The keeper''s logbook records 40 barges in a week.', '40', 'lecture', '[{"source": "lecture.vtt", "location": {"seconds": 72.0, "speaker": "Ben"}, "highlighted": false, "n": 1, "quote": "The keeper''s logbook records 40 barges in a week.", "url": "https://school.example/lecture.mp4#t=72"}]', '{"card_id": 4, "state": 1, "step": 0, "stability": null, "difficulty": null, "due": "2025-03-01T09:00:00+00:00", "last_review": null}', '[]', 0, 0);
INSERT INTO card VALUES ('8c2e0718822ce47c', 'f5b165224a58b791', 5, 0, 'When does the sluice open?', 'The sluice opens at dawn to flush the channel [1].', '', '[{"source": "lecture.vtt", "location": {"seconds": 65.5, "speaker": "Ana"}, "highlighted": false, "n": 1, "quote": "The sluice opens at dawn to flush the channel.", "url": "https://school.example/lecture.mp4#t=65"}]', '{"card_id": 5, "state": 1, "step": 1, "stability": 2.3065, "difficulty": 2.118103970459016, "due": "2025-03-08T09:10:00+00:00", "last_review": "2025-03-08T09:00:00+00:00"}', '["{\"card_id\": 5, \"rating\": 3, \"review_datetime\": \"2025-03-08T09:00:00+00:00\", \"review_duration\": null}"]', 0, 0);
CREATE INDEX ix_card_course_id ON card (course_id);
