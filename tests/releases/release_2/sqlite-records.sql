CREATE TABLE records_info (
	id INTEGER NOT NULL,
	format_version INTEGER NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO records_info VALUES (1, 2);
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
INSERT INTO access_key VALUES ('73a9bef4', '47a0acb8bc09c60fd97eeced2cebf10612e6a1db3af0ac3fc9a433ad365c3b70', '@INDEX@', 'site', 0, '["https://school.example", "http://localhost:3000"]', 30, '2025-09-01', 0);
INSERT INTO access_key VALUES ('99bbf4dc', 'a79a9964025b60324a3a06793a21298fe1af0e47c98fd1b4378895519177ace0', '@INDEX@', 'admin', 1, '[]', 0, '2025-09-02', 0);
INSERT INTO access_key VALUES ('7bd2a4f2', '947bd8926e6f77f803667f632760bb2f24dc9e66625b50945913b8082826f3cb', '@INDEX@', 'revoked', 1, '[]', 20, '2025-09-03', 1);
INSERT INTO access_key VALUES ('c8af5bd9', 'fae2d0b72d90f055ca6514b7569a215f7f389c74fd441018a8bcf648d11f78db', '@INDEX@-2', 'other course', 1, '[]', 0, '2025-09-04', 0);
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
	typed VARCHAR,
	sources JSON,
	settled_by VARCHAR,
	PRIMARY KEY (id)
);
INSERT INTO asked VALUES ('8f7373abe8e394daf807e24e58c36740', '@INDEX@', '2025-09-05', 'When does the sluice open?', 'when does the sluice open', '“The sluice opens at dawn to flush the channel” [1].', 0, 1, 'Clear, merci à vous', NULL, '[{"source": "lecture.vtt", "location": {"seconds": 65.5, "speaker": "Ana"}, "highlighted": false}]', NULL);
INSERT INTO asked VALUES ('2e281f9bddf85336d15b579b74e42509', '@INDEX@', '2025-09-06', 'Why does sluice open?', 'why does sluice open', '“The sluice opens at dawn to flush the channel” [1].', 0, 0, NULL, 'Why does it open?', '[{"source": "lecture.vtt", "location": {"seconds": 65.5, "speaker": "Ana"}, "highlighted": false}]', NULL);
INSERT INTO asked VALUES ('50c9c994752666ae81c78b283592edff', '@INDEX@', '2025-09-07', 'Who won the 1998 World Cup?', 'who won the 1998 world cup', 'No answer was found in the course material.', 1, 0, 'It''s in "week 2", isn''t it?', NULL, '[]', '');
INSERT INTO asked VALUES ('935d406e8fdb72a34980be64d347bdcd', '@INDEX@', '2025-09-08', 'whens the trip, asks Ana', 'whens the trip asks ana', 'No answer was found in the course material.', 1, NULL, NULL, NULL, '[]', 'Teacher''s answers/When is the field trip.md');
INSERT INTO asked VALUES ('da5117b919f538dcb77eacfe863e5282', '@INDEX@', '2025-09-09', 'Who painted the lighthouse?', 'who painted the lighthouse', 'No answer was found in the course material.', 1, NULL, NULL, NULL, '[]', NULL);
INSERT INTO asked VALUES ('fa940bf3eb573f5fc12f4f8b12cd8aef', '@INDEX@', '2025-09-10', 'When is the field trip?', 'when is the field trip', 'Your teacher’s answer to “When is the field trip?”:
The field trip is on Friday 9 May at noon [1].
Bring boots & a coat [1].', 0, NULL, NULL, NULL, '[{"source": "Teacher''s answers/When is the field trip.md", "location": {"line": 3, "heading": "When is the field trip?"}, "highlighted": false}]', NULL);
INSERT INTO asked VALUES ('d2f6e1716f7b8780ce6cab44e78db5e6', '@INDEX@-2', '2025-09-11', 'Who asked in another course?', 'who asked in another course', 'The course material doesn''t say.', 1, NULL, NULL, NULL, '[]', NULL);
CREATE INDEX ix_asked_day ON asked (day);
CREATE TABLE sign_in (
	digest VARCHAR NOT NULL,
	index_name VARCHAR NOT NULL,
	key_id VARCHAR,
	is_link BOOLEAN NOT NULL,
	expires FLOAT NOT NULL,
	PRIMARY KEY (digest, index_name)
);
INSERT INTO sign_in VALUES ('aa32536f0f3745c697bdef45c38d7f0f54b45654c95169a6538abf7653aceb53', '@INDEX@', '99bbf4dc', 0, 1759654800.0);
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
INSERT INTO course VALUES ('265632094a04fcde', '@COURSE@', '@INDEX@');
CREATE TABLE exchange (
	id INTEGER NOT NULL,
	course_id VARCHAR NOT NULL,
	conversation VARCHAR NOT NULL,
	asked_at FLOAT NOT NULL,
	question VARCHAR NOT NULL,
	content VARCHAR NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO exchange VALUES (1, '265632094a04fcde', '7895723ce3c6083b', 1757581380.0, 'How long is the lunar day?', '{"question":"How long is the lunar day?","found":{"question":"How long is the lunar day?","passages":[{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":4.494,"url":"https://school.example/tides","excerpt":null},{"source":"Teacher''s answers/What is slack water in C#.md","location":{"line":3,"heading":"What is *slack* water in C#?"},"highlighted":false,"text":"What is *slack* water in C#?\n- It is <b>not</b> the ebb &amp; not the flood. # It lasts 20 minutes.","score":-10.134,"url":null,"excerpt":null},{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-10.831,"url":null,"excerpt":null},{"source":"Teacher''s answers/When is the field trip.md","location":{"line":3,"heading":"When is the field trip?"},"highlighted":false,"text":"When is the field trip?\nThe field trip is on Friday 9 May at noon. Bring boots & a coat.","score":-11.112,"url":null,"excerpt":null},{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":-11.145,"url":"https://school.example/lecture.mp4#t=65","excerpt":null},{"source":"notes/tides.md","location":{"line":9,"heading":"Ranges"},"highlighted":false,"text":"Ranges\nHarbour | Range\nSaint-Malo | 12 m\nTromsø | 3 m","score":-11.159,"url":"https://school.example/tides","excerpt":null}]},"answer":{"status":"answered","answer":"“The lunar day lasts 24 hours and 50 minutes” [1].","citations":[{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"n":1,"quote":"The lunar day lasts 24 hours and 50 minutes.","url":"https://school.example/tides"}],"related":[]}}');
INSERT INTO exchange VALUES (2, '265632094a04fcde', '7895723ce3c6083b', 1757581440.0, 'Who won the 1998 World Cup?', '{"question":"Who won the 1998 World Cup?","found":{"question":"Who won the 1998 World Cup?","passages":[{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-10.7,"url":null,"excerpt":null},{"source":"notes/gauge.md","location":{"line":3,"heading":"Gauge"},"highlighted":false,"text":"Gauge\nThe range is $h = 2a$ for an amplitude of 3 metres.\ndef span(heights):\nreturn max(heights) - min(heights)","score":-11.069,"url":null,"excerpt":null},{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":-11.121,"url":"https://school.example/lecture.mp4#t=65","excerpt":null},{"source":"Teacher''s answers/What is slack water in C#.md","location":{"line":3,"heading":"What is *slack* water in C#?"},"highlighted":false,"text":"What is *slack* water in C#?\n- It is <b>not</b> the ebb &amp; not the flood. # It lasts 20 minutes.","score":-11.138,"url":null,"excerpt":null},{"source":"Teacher''s answers/When is the field trip.md","location":{"line":3,"heading":"When is the field trip?"},"highlighted":false,"text":"When is the field trip?\nThe field trip is on Friday 9 May at noon. Bring boots & a coat.","score":-11.141,"url":null,"excerpt":null},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.141,"url":"https://school.example/tides","excerpt":null}]},"answer":{"status":"declined","answer":"No answer was found in the course material.","citations":[],"related":[{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-10.7,"url":null,"excerpt":"Brackish water holds up to 30 grams of salt in each litre."},{"source":"notes/gauge.md","location":{"line":3,"heading":"Gauge"},"highlighted":false,"text":"Gauge\nThe range is $h = 2a$ for an amplitude of 3 metres.\ndef span(heights):\nreturn max(heights) - min(heights)","score":-11.069,"url":null,"excerpt":"The range is $h = 2a$ for an amplitude of 3 metres."},{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":-11.121,"url":"https://school.example/lecture.mp4#t=65","excerpt":"The keeper''s logbook records 40 barges in a week."}]}}');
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
	edited_from VARCHAR,
	PRIMARY KEY (id)
);
INSERT INTO card VALUES ('45a00607b90c305d', '265632094a04fcde', 0, 1, 'Brackish water holds up to 30 grams of salt in each litre.', '30', 'Estuaries (Li, Ana)', '[{"source": "My Clippings.txt", "location": {"page": 7, "heading": "Estuaries (Li, Ana)"}, "highlighted": true, "n": 1, "quote": "Brackish water holds up to 30 grams of salt in each litre.", "url": null}]', '{"card_id": 0, "state": 2, "step": null, "stability": 8.2956, "difficulty": 1.0, "due": "2025-09-18T09:00:00+00:00", "last_review": "2025-09-11T09:00:00+00:00"}', '["{\"card_id\": 0, \"rating\": 4, \"review_datetime\": \"2025-09-11T09:00:00+00:00\", \"review_duration\": null}"]', 0, 0, NULL);
INSERT INTO card VALUES ('a0480377e97e8dee', '265632094a04fcde', 1, 1, 'Spring tides occur every 14 days, when the Sun and the Moon pull along one line. Mind that.', '14', 'Tides › Causes', '[{"source": "notes/tides.md", "location": {"line": 5, "heading": "Causes"}, "highlighted": false, "n": 1, "quote": "Spring tides occur every 14 days, when the Sun and the Moon pull along one line.", "url": "https://school.example/tides"}]', '{"card_id": 1, "state": 1, "step": 0, "stability": 0.212, "difficulty": 6.4133, "due": "2025-09-11T09:01:00+00:00", "last_review": "2025-09-11T09:00:00+00:00"}', '["{\"card_id\": 1, \"rating\": 1, \"review_datetime\": \"2025-09-11T09:00:00+00:00\", \"review_duration\": null}"]', 0, 0, 'Spring tides occur every 14 days, when the Sun and the Moon pull along one line.');
INSERT INTO card VALUES ('32ee8651ab4f62e8', '265632094a04fcde', 2, 1, 'The range is $h = 2a$ for an amplitude of 3 metres.', '3', 'Gauge', '[{"source": "notes/gauge.md", "location": {"line": 3, "heading": "Gauge"}, "highlighted": false, "n": 1, "quote": "The range is $h = 2a$ for an amplitude of 3 metres.", "url": null}]', '{"card_id": 2, "state": 1, "step": 0, "stability": null, "difficulty": null, "due": "2025-09-11T09:00:00+00:00", "last_review": null}', '[]', 0, 0, NULL);
INSERT INTO card VALUES ('6fa84861a6c4716c', '265632094a04fcde', 3, 1, 'The field trip is on Friday 9 May at noon.', '9', 'When is the field trip?', '[{"source": "Teacher''s answers/When is the field trip.md", "location": {"line": 3, "heading": "When is the field trip?"}, "highlighted": false, "n": 1, "quote": "The field trip is on Friday 9 May at noon.", "url": null}]', '{"card_id": 3, "state": 1, "step": 0, "stability": null, "difficulty": null, "due": "2025-09-11T09:00:00+00:00", "last_review": null}', '[]', 0, 0, NULL);
INSERT INTO card VALUES ('55504ce4330e52e2', '265632094a04fcde', 4, 1, 'The keeper''s logbook records 40 barges in a week.', '40', 'lecture', '[{"source": "lecture.vtt", "location": {"seconds": 72.0, "speaker": "Ben"}, "highlighted": false, "n": 1, "quote": "The keeper''s logbook records 40 barges in a week.", "url": "https://school.example/lecture.mp4#t=72"}]', '{"card_id": 4, "state": 1, "step": 0, "stability": null, "difficulty": null, "due": "2025-09-11T09:00:00+00:00", "last_review": null}', '[]', 0, 0, NULL);
INSERT INTO card VALUES ('d0bb9786cde91b2a', '265632094a04fcde', 5, 1, 'The lunar day lasts 24 hours and 50 minutes.', '24', 'Tides › Causes', '[{"source": "notes/tides.md", "location": {"line": 5, "heading": "Causes"}, "highlighted": false, "n": 1, "quote": "The lunar day lasts 24 hours and 50 minutes.", "url": "https://school.example/tides"}]', '{"card_id": 5, "state": 1, "step": 0, "stability": null, "difficulty": null, "due": "2025-09-11T09:00:00+00:00", "last_review": null}', '[]', 0, 0, NULL);
INSERT INTO card VALUES ('789b7d8f7f796c2d', '265632094a04fcde', 6, 0, 'When does the sluice open?', '“The sluice opens at dawn to flush the channel” [1].', '', '[{"source": "lecture.vtt", "location": {"seconds": 65.5, "speaker": "Ana"}, "highlighted": false, "n": 1, "quote": "The sluice opens at dawn to flush the channel.", "url": "https://school.example/lecture.mp4#t=65"}]', '{"card_id": 6, "state": 1, "step": 0, "stability": null, "difficulty": null, "due": "2025-09-11T09:01:00+00:00", "last_review": null}', '[]', 0, 0, NULL);
CREATE INDEX ix_card_course_id ON card (course_id);
CREATE TABLE quiz_result (
	course_id VARCHAR NOT NULL,
	question VARCHAR NOT NULL,
	topic VARCHAR NOT NULL,
	is_right BOOLEAN NOT NULL,
	answered_at FLOAT NOT NULL,
	PRIMARY KEY (course_id, question)
);
INSERT INTO quiz_result VALUES ('265632094a04fcde', 'When does the sluice open?', 'lecture.vtt', 0, 1757581260.0);
INSERT INTO quiz_result VALUES ('265632094a04fcde', 'How much salt does brackish water hold?', 'My Clippings.txt › Estuaries (Li, Ana)', 1, 1757581320.0);
