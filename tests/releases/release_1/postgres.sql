CREATE SCHEMA studybot_records_a94e7bcf_kept;
CREATE SCHEMA studybot_tides_0e714fd9;
CREATE TABLE studybot_records_a94e7bcf_kept.access_key (
    id character varying NOT NULL,
    digest character varying NOT NULL,
    index_name character varying NOT NULL,
    name character varying NOT NULL,
    admin boolean NOT NULL,
    origins json NOT NULL,
    rate integer NOT NULL,
    created date NOT NULL,
    revoked boolean NOT NULL
);
CREATE TABLE studybot_records_a94e7bcf_kept.asked (
    id character varying NOT NULL,
    index_name character varying NOT NULL,
    day date NOT NULL,
    question character varying NOT NULL,
    squashed character varying NOT NULL,
    answer character varying NOT NULL,
    declined boolean NOT NULL,
    helpful boolean,
    comment character varying
);
CREATE TABLE studybot_records_a94e7bcf_kept.card (
    id character varying NOT NULL,
    course_id character varying NOT NULL,
    number integer NOT NULL,
    is_cloze boolean NOT NULL,
    text character varying NOT NULL,
    answer character varying NOT NULL,
    topic character varying NOT NULL,
    citations json NOT NULL,
    schedule character varying NOT NULL,
    reviews json NOT NULL,
    retired boolean NOT NULL,
    dropped boolean NOT NULL
);
CREATE TABLE studybot_records_a94e7bcf_kept.course (
    id character varying NOT NULL,
    place character varying NOT NULL,
    index_name character varying NOT NULL
);
CREATE TABLE studybot_records_a94e7bcf_kept.exchange (
    id integer NOT NULL,
    course_id character varying NOT NULL,
    conversation character varying NOT NULL,
    asked_at double precision NOT NULL,
    question character varying NOT NULL,
    content character varying NOT NULL
);
CREATE SEQUENCE studybot_records_a94e7bcf_kept.exchange_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE studybot_records_a94e7bcf_kept.exchange_id_seq OWNED BY studybot_records_a94e7bcf_kept.exchange.id;
CREATE TABLE studybot_records_a94e7bcf_kept.records_info (
    id integer NOT NULL,
    format_version integer NOT NULL
);
CREATE TABLE studybot_records_a94e7bcf_kept.usage (
    bucket character varying NOT NULL,
    started double precision NOT NULL,
    requests integer NOT NULL
);
CREATE TABLE studybot_tides_0e714fd9.index_info (
    id integer NOT NULL,
    format_version integer NOT NULL,
    folder character varying NOT NULL,
    embedder character varying NOT NULL,
    build character varying NOT NULL,
    revision integer NOT NULL,
    ignored json NOT NULL
);
CREATE TABLE studybot_tides_0e714fd9.keywords (
    rowid integer NOT NULL,
    words tsvector NOT NULL
);
CREATE TABLE studybot_tides_0e714fd9.passage (
    id integer NOT NULL,
    source character varying NOT NULL,
    context character varying NOT NULL,
    sentences json NOT NULL,
    highlighted boolean NOT NULL,
    digest character varying NOT NULL,
    vector bytea NOT NULL
);
CREATE SEQUENCE studybot_tides_0e714fd9.passage_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE studybot_tides_0e714fd9.passage_id_seq OWNED BY studybot_tides_0e714fd9.passage.id;
CREATE TABLE studybot_tides_0e714fd9.source (
    path character varying NOT NULL,
    fingerprint character varying,
    stamp character varying,
    problem character varying,
    warnings json NOT NULL
);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.exchange ALTER COLUMN id SET DEFAULT nextval('studybot_records_a94e7bcf_kept.exchange_id_seq'::regclass);
ALTER TABLE ONLY studybot_tides_0e714fd9.passage ALTER COLUMN id SET DEFAULT nextval('studybot_tides_0e714fd9.passage_id_seq'::regclass);
INSERT INTO studybot_records_a94e7bcf_kept.access_key VALUES ('760e819b', '47a0acb8bc09c60fd97eeced2cebf10612e6a1db3af0ac3fc9a433ad365c3b70', 'tides', 'site', false, '["https://school.example", "http://localhost:3000"]', 30, '2025-03-01', false);
INSERT INTO studybot_records_a94e7bcf_kept.access_key VALUES ('433d2e44', 'a79a9964025b60324a3a06793a21298fe1af0e47c98fd1b4378895519177ace0', 'tides', 'admin', true, '[]', 0, '2025-03-02', false);
INSERT INTO studybot_records_a94e7bcf_kept.access_key VALUES ('dda748a6', 'fae2d0b72d90f055ca6514b7569a215f7f389c74fd441018a8bcf648d11f78db', 'tides-2', 'other course', true, '[]', 0, '2025-03-04', false);
INSERT INTO studybot_records_a94e7bcf_kept.access_key VALUES ('1f8f2b1a', '947bd8926e6f77f803667f632760bb2f24dc9e66625b50945913b8082826f3cb', 'tides', 'revoked', true, '[]', 20, '2025-03-03', true);
INSERT INTO studybot_records_a94e7bcf_kept.asked VALUES ('1e029a8a3f415b024a146cf0d98a98e1', 'tides', '2025-03-09', 'When does the sluice open?', 'whendoesthesluiceopen', 'The sluice opens at dawn to flush the channel [1].', false, true, 'Clear, merci à vous');
INSERT INTO studybot_records_a94e7bcf_kept.asked VALUES ('cf999661f967bdafdf0e7337420c13f8', 'tides', '2025-03-10', 'When does the sluice open?', 'whendoesthesluiceopen', 'The sluice opens at dawn to flush the channel [1].', false, false, NULL);
INSERT INTO studybot_records_a94e7bcf_kept.asked VALUES ('f5d40f6ce079d1b987376f07bcb81287', 'tides', '2025-03-11', 'When does the sluice open', 'whendoesthesluiceopen', 'The sluice opens at dawn to flush the channel [1].', false, true, NULL);
INSERT INTO studybot_records_a94e7bcf_kept.asked VALUES ('fdc8c0388fe881c3a0661970ef3f6df0', 'tides', '2025-03-10', 'Who won the 1998 World Cup?', 'whowonthe1998worldcup', 'The course material doesn''t say.', true, false, 'It''s in "week 2", isn''t it?');
INSERT INTO studybot_records_a94e7bcf_kept.asked VALUES ('148ded7e8a34888d396cab3b80d27f58', 'tides', '2025-03-12', 'How much salt does brackish water hold?', 'howmuchsaltdoesbrackishwaterhold', 'Brackish water holds up to 30 grams of salt in each litre [1].', false, NULL, NULL);
INSERT INTO studybot_records_a94e7bcf_kept.asked VALUES ('df111a3b3df245ada90802389a78cdc2', 'tides-2', '2025-03-12', 'Who asked in another course?', 'whoaskedinanothercourse', 'The course material doesn''t say.', true, NULL, NULL);
INSERT INTO studybot_records_a94e7bcf_kept.card VALUES ('a3d811736110e578', 'f5b165224a58b791', 4, true, 'The keeper''s logbook records 40 barges in a week.', '40', 'lecture', '[{"source": "lecture.vtt", "location": {"seconds": 72.0, "speaker": "Ben"}, "highlighted": false, "n": 1, "quote": "The keeper''s logbook records 40 barges in a week.", "url": "https://school.example/lecture.mp4#t=72"}]', '{"card_id": 4, "state": 1, "step": 0, "stability": null, "difficulty": null, "due": "2025-03-01T09:00:00+00:00", "last_review": null}', '[]', false, false);
INSERT INTO studybot_records_a94e7bcf_kept.card VALUES ('3c344c4189eb2f1e', 'f5b165224a58b791', 2, true, 'The tidal bore travels 34 kilometres up the Severn against the current.', '34', 'Tides › Causes', '[{"source": "notes/tides.md", "location": {"line": 7, "heading": "Causes"}, "highlighted": false, "n": 1, "quote": "The tidal bore travels 34 kilometres up the Severn against the current.", "url": "https://school.example/tides"}]', '{"card_id": 2, "state": 2, "step": null, "stability": 8.2956, "difficulty": 1.0, "due": "2025-03-13T09:00:00+00:00", "last_review": "2025-03-03T09:00:00+00:00"}', '["{\"card_id\": 2, \"rating\": 4, \"review_datetime\": \"2025-03-03T09:00:00+00:00\", \"review_duration\": null}"]', true, false);
INSERT INTO studybot_records_a94e7bcf_kept.card VALUES ('c4bb86c3d1c42710', 'f5b165224a58b791', 1, true, 'Spring tides occur every 14 days, when the Sun and the Moon pull along one line.', '14', 'Tides › Causes', '[{"source": "notes/tides.md", "location": {"line": 5, "heading": "Causes"}, "highlighted": false, "n": 1, "quote": "Spring tides occur every 14 days, when the Sun and the Moon pull along one line.", "url": "https://school.example/tides"}]', '{"card_id": 1, "state": 2, "step": null, "stability": 7.517359325415191, "difficulty": 4.748284761594571, "due": "2025-03-11T09:00:00+00:00", "last_review": "2025-03-05T09:00:00+00:00"}', '["{\"card_id\": 1, \"rating\": 3, \"review_datetime\": \"2025-03-02T09:00:00+00:00\", \"review_duration\": null}", "{\"card_id\": 1, \"rating\": 3, \"review_datetime\": \"2025-03-02T09:10:00+00:00\", \"review_duration\": null}", "{\"card_id\": 1, \"rating\": 2, \"review_datetime\": \"2025-03-05T09:00:00+00:00\", \"review_duration\": null}"]', false, false);
INSERT INTO studybot_records_a94e7bcf_kept.card VALUES ('df6af1d8303e61cd', 'f5b165224a58b791', 0, true, 'Brackish water holds up to 30 grams of salt in each litre.', '30', 'Estuaries (Li, Ana)', '[{"source": "My Clippings.txt", "location": {"page": 7, "heading": "Estuaries (Li, Ana)"}, "highlighted": true, "n": 1, "quote": "Brackish water holds up to 30 grams of salt in each litre.", "url": null}]', '{"card_id": 0, "state": 1, "step": 0, "stability": 0.212, "difficulty": 6.4133, "due": "2025-03-02T09:01:00+00:00", "last_review": "2025-03-02T09:00:00+00:00"}', '["{\"card_id\": 0, \"rating\": 1, \"review_datetime\": \"2025-03-02T09:00:00+00:00\", \"review_duration\": null}"]', false, false);
INSERT INTO studybot_records_a94e7bcf_kept.card VALUES ('8c2e0718822ce47c', 'f5b165224a58b791', 5, false, 'When does the sluice open?', 'The sluice opens at dawn to flush the channel [1].', '', '[{"source": "lecture.vtt", "location": {"seconds": 65.5, "speaker": "Ana"}, "highlighted": false, "n": 1, "quote": "The sluice opens at dawn to flush the channel.", "url": "https://school.example/lecture.mp4#t=65"}]', '{"card_id": 5, "state": 1, "step": 1, "stability": 2.3065, "difficulty": 2.118103970459016, "due": "2025-03-08T09:10:00+00:00", "last_review": "2025-03-08T09:00:00+00:00"}', '["{\"card_id\": 5, \"rating\": 3, \"review_datetime\": \"2025-03-08T09:00:00+00:00\", \"review_duration\": null}"]', false, false);
INSERT INTO studybot_records_a94e7bcf_kept.card VALUES ('7bd5d47e446fcec2', 'f5b165224a58b791', 3, true, 'The lunar day lasts 24 hours and 50 minutes.', '24', 'Tides › Causes', '[{"source": "notes/tides.md", "location": {"line": 5, "heading": "Causes"}, "highlighted": false, "n": 1, "quote": "The lunar day lasts 24 hours and 50 minutes.", "url": "https://school.example/tides"}]', '{"card_id": 3, "state": 1, "step": 1, "stability": 2.3065, "difficulty": 2.118103970459016, "due": "2025-03-03T09:10:00+00:00", "last_review": "2025-03-03T09:00:00+00:00"}', '["{\"card_id\": 3, \"rating\": 3, \"review_datetime\": \"2025-03-03T09:00:00+00:00\", \"review_duration\": null}"]', false, true);
INSERT INTO studybot_records_a94e7bcf_kept.course VALUES ('f5b165224a58b791', '@COURSE@', 'tides');
INSERT INTO studybot_records_a94e7bcf_kept.exchange VALUES (1, 'f5b165224a58b791', '1bcccea696762e61', 1741251600, 'When does the sluice open?', '{"question":"When does the sluice open?","found":{"question":"When does the sluice open?","passages":[{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":7.287},{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-11.045},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.234},{"source":"notes/tides.md","location":{"line":9,"heading":"Ranges"},"highlighted":false,"text":"Ranges\nHarbour | Range\nSaint-Malo | 12 m\nTromsø | 3 m","score":-11.418}]},"answer":{"status":"answered","answer":"The sluice opens at dawn to flush the channel [1].","citations":[{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"n":1,"quote":"The sluice opens at dawn to flush the channel.","url":"https://school.example/lecture.mp4#t=65"}],"related":[]}}');
INSERT INTO studybot_records_a94e7bcf_kept.exchange VALUES (2, 'f5b165224a58b791', '1bcccea696762e61', 1741251660, 'Why does it open?', '{"question":"Why does it open?","found":{"question":"Why does the sluice open open?","passages":[{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":4.728},{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-11.059},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.42},{"source":"notes/tides.md","location":{"line":9,"heading":"Ranges"},"highlighted":false,"text":"Ranges\nHarbour | Range\nSaint-Malo | 12 m\nTromsø | 3 m","score":-11.451}]},"answer":{"status":"answered","answer":"The sluice opens at dawn to flush the channel [1].","citations":[{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"n":1,"quote":"The sluice opens at dawn to flush the channel.","url":"https://school.example/lecture.mp4#t=65"}],"related":[]}}');
INSERT INTO studybot_records_a94e7bcf_kept.exchange VALUES (3, 'f5b165224a58b791', '16c6e9c92d99bf35', 1741338000, 'Who won the 1998 World Cup?', '{"question":"Who won the 1998 World Cup?","found":{"question":"Who won the 1998 World Cup?","passages":[{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-10.699},{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":-11.121},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.141},{"source":"notes/tides.md","location":{"line":9,"heading":"Ranges"},"highlighted":false,"text":"Ranges\nHarbour | Range\nSaint-Malo | 12 m\nTromsø | 3 m","score":-11.149}]},"answer":{"status":"declined","answer":"The course material doesn''t say.","citations":[],"related":[{"source":"My Clippings.txt","location":{"page":7,"heading":"Estuaries (Li, Ana)"},"highlighted":true,"text":"Brackish water holds up to 30 grams of salt in each litre.","score":-10.699},{"source":"lecture.vtt","location":{"seconds":65.5,"speaker":"Ana"},"highlighted":false,"text":"The sluice opens at dawn to flush the channel. The keeper''s logbook records 40 barges in a week.","score":-11.121},{"source":"notes/tides.md","location":{"line":5,"heading":"Causes"},"highlighted":false,"text":"Tides\nCauses\nSpring tides occur every 14 days, when the Sun and the Moon pull along one line. The lunar day lasts 24 hours and 50 minutes.","score":-11.141}]}}');
INSERT INTO studybot_records_a94e7bcf_kept.records_info VALUES (1, 1);
INSERT INTO studybot_tides_0e714fd9.index_info VALUES (1, 1, '@COURSE@', 'intfloat/e5-small-v2', '19e54532ad9541d2824fcb33eb3b3580', 4, '["draft.txt"]');
INSERT INTO studybot_tides_0e714fd9.keywords VALUES (1, '''30'':9 ''ana'':3 ''brackish'':4 ''estuari'':1 ''gram'':10 ''hold'':6 ''li'':2 ''litr'':15 ''salt'':12 ''water'':5');
INSERT INTO studybot_tides_0e714fd9.keywords VALUES (2, '''40'':18 ''ana'':2 ''barg'':19 ''ben'':12 ''channel'':11 ''dawn'':7 ''flush'':9 ''keeper'':14 ''lectur'':1 ''logbook'':16 ''open'':5 ''record'':17 ''sluic'':4 ''week'':22');
INSERT INTO studybot_tides_0e714fd9.keywords VALUES (5, '''14'':9 ''24'':25 ''50'':28 ''along'':18 ''caus'':2,4 ''day'':10,23 ''everi'':8 ''hour'':26 ''last'':24 ''line'':20 ''lunar'':22 ''minut'':29 ''moon'':16 ''occur'':7 ''one'':19 ''pull'':17 ''spring'':5 ''sun'':13 ''tide'':1,3,6');
INSERT INTO studybot_tides_0e714fd9.keywords VALUES (6, '''12'':8 ''3'':11 ''harbour'':4 ''m'':9,12 ''malo'':7 ''rang'':2,3,5 ''saint'':6 ''tide'':1 ''tromsø'':10');
INSERT INTO studybot_tides_0e714fd9.passage VALUES (1, 'My Clippings.txt', 'Estuaries (Li, Ana)', '[{"text": "Brackish water holds up to 30 grams of salt in each litre.", "location": {"page": 7, "heading": "Estuaries (Li, Ana)"}, "highlighted": true}]', true, 'de00684a65ea0c7a70714b92bcc23955229fb64195ce33cba3aa23d1a5d0baea', '\x37f1a4bd6ed9f0bb544f1e3d098ae13ccdf0d7bca90c293d9b6ec33d9ea2fbbcc1e4d4bcc310cd3bae2ddd3c8ea18bbdf600ecbcd9d13d3d05510d3cbf70d9bcf53347bc0daa733d8dc7d6bd2b18393d1705e53da5b549bddb35d8bc1c437ebdd1e38d3a05578a3cdfcba73db28c9b3d2a620fbdb24c14be05dd88bd8b94edbc5fe2a0bc8f1c92bd364ff63c6325aebc741282bc39359f3c3332dd3c5d00543d7e9e6bbce2b61fbdbd108e3ddf20c3bc96e89abc08bf91bc21023fbd330b24bdc024d43dabb5a83c8fc45cbb8321643d61351cbb4892273d30ef1d3df3a9e4bbd68b543de372a83c576f883d57b7133d19591c3ddaa7273da22e17be82fe023eca64c83d6eae633dae5695bb650a543d51c49dbcfdf9b53bf26602bdec472e3ce63b4dbd8a0d603d466c0bbd480a663da4dbdd3c1073423d36decebd360ae5bcecabb9bc65404fbd682a40bd2e99043ce84a053c87878bbd0f139a3c0a5785bcf6e747bc505e02bdba4800bdaed51b3caae01d3c313c023b2c7c3dbc2aae9dbb3690d83c1980593c9a6036bce28c8b3d86a0c13cf6c0393d927d8a3b1bdb51bd19c8113c20ba0ebd2f3b563db60237bc6230863da529f8bb28413abd01ab8abd5235c1bb804f66bd14984d3db78e943d333690bcaf0e89bdba575abd786f2a3d6036823cb9cb5f3d2100edbb8b1115bdac70e33d60c1a9bcd6e5873dc895de3db166373dd16462bd8bf08c3d13b5ce3cef5d98bc90a8c6bb8c7580bd825266bbdd45adbc0d29abbc580e5239ec68983c65f3a4bd0afbb2bd79a72fbde7eaabbdd6af023c42b3c13d3d3385bd1a9d423ceba6d4bd079fa5bdac97a0bda3cfd2bcd0e1063c5fc3edbcf46a64bbcce86eb962bfbebce11c663dd95fdbbcc620323d2bd6abbdc49b8abb744ba53c4479af3dfb2c6d3c065ae9bdc02f233dbae5fabc8d625d3d5b008bbc48eae03c118f873d03d7a83caff111bdb53e303d404180bde2a7013ba590d8bc0908803dadcf7cbd04b2013d26d1113be56214bdcf8e673d7ff27a3d91f0e5bbbd0d80bdd2c16bbdd66ba0bc9cfc30bd207950bdfbffb03b3f56debc2b57163d8b8f9a3c92b04f3b0fdc37bd58ca81bdd7875abc31e30fbdb788063e69801b3d03374dbde5389cbcd92bb83c5336543d55304c3d53c71fbd23c13abd251d4f3cb26daabaae15e8bcf0f83dbd7c1415bd2bb454bdc816cabc4fb6b83c8d79133c0e13143d3c8b843d3fc79c3d0681f2bda764e1bd86bc14bedbe8ee3b27c631bd651aa3bd524bb63dff293d3c5f422a3d23c5223d136029bd0faf603d2e77263dffd4f7bc263de43cfbbfd7bc9e0ec23ca436723d9587db3bdb3c0b3cd363863d2eccf8bcbe98d9bb554edabdc23eb8bd373f97bcc5d2d03d308d56bd1d42c23d21a6863db0b7b13c4f3346bccee4b63caa881d3ded4cfb3c98e062bd85391f3d356c5bbdfb1a7abc8738ac3d57fe9fbc680c90bd2e22973d596fe43b0752f03c56563cbd5b51823dabec61bd587516bd67e64f3de2379abdb4ba68bd96085f3d0add75bdadc9ce3ccc01ccbc377bc0bc9769aabc14d88abdf5ac333bfb5616bd8e5a79bc8c3bacbd3afc86bcf560253d570a00bd6b59b1bcc7b38a3b5f7e03bdd03e243d45b670bd00075ebd3891913c83f2783dde074fbdc1504d3d33356c3d1631353da7454c3d3cf8a83941d589bdf3e6f0bc5e85283bbe86c1bdd23f1d3df3e82e3d53075b3d312f1cbc4718a4bc93c4d9bb137223bd5d69c5bc2e1fba3c3db6b6bc992f263d0bcc9a3c7a2819bc9ce7b1bc51f90fbeaa6f88bc2049eb3c09fb4c3cb15839bc715192bc90293d3db5a3ecbb46d1173dbca172bd128d323c8f0e483d11cfd33da21e1abda41b2139e1bfd03cdd3b633d3c966c3c7f8285bc55e6ccbd3434063d18201c3ddeae1f3e3ee12a3cf541d4bce401803d2e8a0d3d23b4433d7dfa1d3dfa544e3d2649c23c15d90d3de88dd33d3887aabc95da443dac8cac3da1f744bcb2f3e33bd112253ca3aa38bd2a2cb33d083bc13c3eaab8bd3339abbc1a1abd3df692e0bc762cafbcd77cd2bc403236bc9f2829bdbadd6fbc5deb1fbc18f99c3db061793d71519f3d3460dfbd759832bd8b40debce926f8bcc5c830bd76881abd5b8809bc557d103dc01f82bcef63bd3c');
INSERT INTO studybot_tides_0e714fd9.passage VALUES (2, 'lecture.vtt', 'lecture', '[{"text": "The sluice opens at dawn to flush the channel.", "location": {"seconds": 65.5, "speaker": "Ana"}, "kind": "speech", "url": "https://school.example/lecture.mp4"}, {"text": "The keeper''s logbook records 40 barges in a week.", "location": {"seconds": 72.0, "speaker": "Ben"}, "kind": "speech", "url": "https://school.example/lecture.mp4"}]', false, 'dfc90d20781df8bd557b0d5e90ae3c46f9fb3f10376c25161a1fc13eb258b435', '\xe8b329bd6663873c3bb8e43b35e2d9baed5128bdb48f6b3ccc82273d1d87d1bc3856aa3c69e77d3d079b053ca0d902bd83140fbde4ce253d37d417bdf964d4bcfcbb4abc1b08083d1b3b95bda94a8f3d0fb6d33d0c0525bde120a23c60438ebdcfa5403b4fc6b0bc34eee73cfe787f3df20489bdd9403abe294698bd9ed4f2bc265c0b3c226b0bbd33ca993d5f2b0cbdd81d6ebc495f9f3d46abc43cce09303d39e264bc085483bd686c453d655cbabc68aaad3bc474153cd9c241bd97b6a1bded11c83d7d97fdbbce6e43bd074c69bb0018c43c77561f3dad089dbc503c053d92c6ab3db16f263d9aaf5e3d6089ce3c8b0ded3c450ad43ce21d1dbef83a0c3e5a66783d81025b3d58a9d7bcf00bd43ce68c1ebd8b279cbb532c253c0901b83cacf653bd49090a3d17504ebd1de2613d0d9b5a3d8870ab3db47748bdb12a1abdcf9eb4bb1809bbbd29052abd6e4e5e3dd243fd3b0e05a2bca724033d9ed327bd335712bd345eb0bd4fb194bd1a1a39bd170c51bb42ff3fbdf0fdcebcf59bc8bca885283d59a0cc3cc80e163d903b983d696d3b3d40f34d3dc7deb73c8de061bddcf18bba7f3e5ebd5693b63c1c24aabc4a78283dbe7142bc162195bcd0fe00bd57991e3b13cff43b7ccb663d6eef803d842406bd61ff55bd9ed974bd0e23633d7a95f13c247d2dbcd463403deb0ecabbc955403d025b30bd23d11a3d4646c43de812083da8f725bdffe48b3d4bb17dbbe6bac9bcf0bca5bc11de62bd55121fbcb20d96bc63f927bd6e45413dca3907bdd2248cbdd60040bdee5f0a3beb85ffbd8fb78b3c7610d33de8629dbd111ac33bc742acbdcb517dbd891c0cbd651058bd109ca43d64f035bda7c310bbb800f1bc01ffcdbc08dcda3d5d3d49bd984ea43c874ab0bd8349e7bb616d733df774bd3d73442b3d0c8ac7bd3006323d2660cebc2e99eabc6f5e89bdc53d113d8be7993da5a804bb0c4c13bd05c56c3d272b34bdf812873c457d96bc1a44613d4f895bbd2424fb3a3d40bcbc8dcfd73ba98c233b5d4b983de652d9bcf9caa3bdde4c32bc78eb8e3cbc5373bd766882bd169fa53d780a09bd7222653dd2634f3d88d1f83caf38aabc49f331bd90919dbd6825f7bb5bf7e23d357a3b3d70a30abdbad6993dca552cbdf768d23d590f2b3cf7055fbcdde6c1bcd5174bbc3c0ff0bc3103babaf7acc4bcf3b4ea3bc0e044bbf340d6bcd402a3bb1064233da3b35a3dd938953d8cb5a13db3636bbdca2a32bd65d72cbe947d823caddbb1bcc71e81bde2ff933d778f02bca4b4aabb1999353da564adbc8edb113da8ce483d9f42d7bc93ae7b3c3e669dbc3b1d6f3b42c11d3ce02970bdb03296bb5b06023d1cfb6cbcc9374bbd521a70bdc7cda8bd410ebdbc0d7f1c3cf8ba3abd2ecc0c3e5620803d10dd7f3df013f0bc539fc83cc8aa573d4af2ca3ca7a792bd8148173ddf3b12bdd41c473d4e1ec03dad90e73cb39b77bdf5e6653db14cffbac2f04f3c98937abd87e8be3d147e97bdbc6e55bd973d2c3d26d934bdc98a10bdac2c863d8a6381bce53a563c1f9fbfbc823947bd3b8646bdcb5f98bd39bc3c3d69ba69bccf5741bc49ef18bddf580bbdf1ce1d3dc9b354bbcf90e53c992a1d3cbeff1abd4b26fb3b3eb40fbd605aa1bd6eb8a1bc2f75263d0e5b45bd45fb463cf391823d512e293de91c983d96753abc87ce49bd0e945abdd2190ebde564edbd6b59043dffaa443d61b2e23bd8698dbde95452bcc808cb3c49556dbce36d933aff1d563d4979cbbc844d933d0c57c23b4d9ba6bac9d286bcf92325beecc43d3c4878493d9a84e53aa08188bb8b680c3cde2d103d6a1ec3ba96081ebb773daabdc688bb3ce790b93bc13d5c3dd62555bd015836bb77f9a83da644b13df0eb8ebca3d243bd5a8c4dbd75e5a13b1342393d12961a3e3ec9163c4d109bbc4c9e643d65e2443c127c283d6610183d75b1c33c43722abd54909fbcc7d7d73d9ca9883914f7a53c93ff703d8a7fd13b09b3ae3c269338bc18f62bbdbe707b3d8d29513d655dfcbc452f0fbdd677e33d2930643c593976bd7131edbca6bb9c3c7a7368bdbba4f0bc18c314bcc128923d54b5d53d990a053da8c448bd67b376bd4eb274bc0e104bbd4e575dbdceccf7bc1f7f46bd8817193dd35705bdfe51643d');
INSERT INTO studybot_tides_0e714fd9.passage VALUES (5, 'notes/tides.md', 'Tides › Causes', '[{"text": "Tides", "location": {"line": 1, "heading": "Tides"}, "kind": "heading", "url": "https://school.example/tides"}, {"text": "Causes", "location": {"line": 3, "heading": "Causes"}, "kind": "heading", "url": "https://school.example/tides"}, {"text": "Spring tides occur every 14 days, when the Sun and the Moon pull along one line.", "location": {"line": 5, "heading": "Causes"}, "url": "https://school.example/tides"}, {"text": "The lunar day lasts 24 hours and 50 minutes.", "location": {"line": 5, "heading": "Causes"}, "url": "https://school.example/tides"}]', false, '00292697651b1e86ff19745e865c580bcbc5ab4c73a223f81b19ee9e01d59536', '\x202fb3bd9266fa3cd3909f3de7f1e23cb10400bd3961043d56bf903dc30c72bdef6a12bc40b6303c44ebb23c09bec4b75a3a5dbded1b873d61ab0e3d008080bdf22fc1bcc2e6db3c2007b0bdda4f193d1f4df23df0a8dfbc9a4f92bc0d8e64bd88b209bc93cef9ba89fca13d636ed03cfdde7abd009c04be889f9dbdec07283db2e106bd9f9a25bdeffc6b3d88b5e8bcae07c8bce046123db587b23c2915293d31a2a9bcb2e996bd5960a23d878ec8bc074198bc97ed5fbca83ce0bcea7993bd97983e3d3bb9a83a231f52bd0433ad3cba6b5f3d17ec413deac33cbb60de433d5e8c813d07dc053d5d97c13d30bd363dbb82c7bc570a853d533a1cbe916bdc3de8b0d73d6448a23d2e88d0bb07ae1a3db6f101bd928c93bc7429243ace51193def67a5bc0f627a3d2dee8fbdcfc69c3d54bb533c281c533da15f88bd9ede63bd5b8614bd579e12bdbfc7d9bc5df8803def9a333d6b4169bdc23da53dc5bd963b1d3683bdf08726bc77f3cf3afdc291bddb1dd93b4670b5b86c416cbd90302bbcab28b73c50f509bcb0660dbd377e963d3760b23c6f58493d097930bdf6150abcc101193cc405e2bcf539083de5f193bcc8f8bf3c2ef983bcabd336bd0fccfbbba5a8b13b213681bd655d1d3de79e463d3e0a1fbd5a1a46bd41871ebded398c3b2f01bcb990c1293dcb57cfbc65efb63ad3d39d3d643e44bd210a8e3dcc5a8c3d8e37603d2f299dbdad9aa83de69459bdbc31a0bc36d2e6bc0074b3bd1a25febbada58dbc7e0d3abd315af33c259f973c1b7aeabd9cd3febc977ffd3ba6c5d3bd67a8443dc23b113d6b2c8fbdc0df843c85d88ebd20d156bd02dd97bd3a720dbd3e012a3d5a4328bd77da8fbb9de9653d0cd159bc17df8f3d63c1c9bc18f9923c5fecb4bd2b1a90bc5102563d27de553d6d1a1a3d87a59dbda5bc733de66cacbc0854613d480744bd6061c43c00d85e3ddfa3003dca7b87bdeddad73db39150bdb93d8eb9e2b73bbd088d203d3e2687bddc89d03c55d025bdf9be11bd86a3bb3d35f0bb3dff649bbd79e584bd6b94b9bc67bd2e3d618e2bbdb44110bded4e35bd6e20edbbf494993c69aa0c3d1b077c3cee0604bd89b8fcbc77a815bd28e7a0bc6db3193e85b2183d01a995bcb6fd633b7a931b3c726a073d8a2c5f3d507676bb425beebc34ea0b3c56e009bd9f3f42bc0fd71c3cad5150bdfb19dabb24bf3b3c2d5eba3c1625ccbcfd60df3b0076b03cb6e7803df1478abdb422bfbd9a9200be525f00bd2f2533bdfc16aebcd3f9913d452b32bd9301ff3b201a3d3cac49b6ba4911d439b5bcb73d2b783bbc51850abdf86450bdfa0ef8bbc1783c3dc53350bd9a8d8f3d6c048b3ded768fbcc9672fbd88849cbd25191bbda73268bd81c234bc745817bdefc3a63d71976e3d22c4783d9b77bc3befa2833d88d396bc2cc8163d4332b5bd5484533d4bd811bd3e8205bc74aaa23dc8b5e0bc2cb38abd2f3a273c6b84a83d94a8643b8f72943b9076c6bb5afaa9bdc5b919bd63bc433db28e23bce8bb97bd24d3603dda5d2dbd18509a3df2ec1abd63322ebdea3469bc33e79abdf212143cf3647bbd6ab0ad3c7b678dbd7e08bc396cc5463d54fc04bc34769bbbaf22973d035c88bc33a585bce2e650bd67c04ebde5b13bbaaacad23dba3161bdaec18abda6521c3d171c093d8259d63dbc1fba3afecb27bdff1a99bcc7cc28bd42b4ddbd9cfbab3d8f9b643d6ee7923d674c02bd5203fdbcaaa0f5bc13e4be3b295d77bcc1fa5d3db7d4a7bbbb14923c420e823cfcae313c220670bd83d523be46f686bc4669463de3a3a43cca97983c2fb6d53c5176203daee1193dade13abc7d3632bdde535d3df2f22a3d53d68b3d6f27f1bcf869c43c11a38b3d8086863dba7197bcd85340bd1f77a0bd08ed43bcaca62e3d919fd73d49db853b797edb3b3cd4113dfaab393d480e493d3867e13c66b6333c478bdcbc1e223ebdfa07b43d89d111bd70d6e53ce907bd3d7f364cbd1466703dd251fb3cf8f43ebd4b04593dd439463d57fb62bc8a019cbcd68a023ef0c726bd768c04bcaf9524bd29753fbcf8dcbebcd7a55dbd2abf24bdccdaa43d8310853d5bb5cc3c5affb5bdc32924bd8ff22a3cc74ca2bcf2a0a2bded57923c8d021fbd05d7bc3c9343c4bc88fdb73c');
INSERT INTO studybot_tides_0e714fd9.passage VALUES (6, 'notes/tides.md', 'Tides › Ranges', '[{"text": "Ranges", "location": {"line": 7, "heading": "Ranges"}, "kind": "heading", "url": "https://school.example/tides"}, {"text": "Harbour | Range", "location": {"line": 9, "heading": "Ranges"}, "kind": "columns", "url": "https://school.example/tides"}, {"text": "Saint-Malo | 12 m", "location": {"line": 11, "heading": "Ranges"}, "kind": "row", "url": "https://school.example/tides"}, {"text": "Troms\u00f8 | 3 m", "location": {"line": 12, "heading": "Ranges"}, "kind": "row", "url": "https://school.example/tides"}]', false, '51210d9fb6db0570c6d3c443c6fbafae232c7ed2cb192fa871a5a0bdcb904a01', '\x8ae585bd97e1253cfaad483d3221bd3ba78978bcaf497b3deee4313dd39cf4bc54e6b53a60c4e53c6d36203d788384bdea5694bd7f47a23c6455293bebd6b1bc05d6bbbc299e873d58c5efbd35ee793c3c548e3d10e100bd084c5ebcb04d8bbdad95f53cd0f697bc37bb8e3db41ea93dcd1b5abdfec011be3ee75cbde7e9c33ce0e6acbc9e88c1bcc877343d296c17bd9f651ebcae36403dcbd7823cc0a7813dca8c10bce6850cbdb4b2a33d50258bbcfc5bb9bc670bc43b7b1071bd6f80d9bc3f9f673d16d4df3c693cbdbd5626a43a5b21933c36bf8a3db1fc863ce94a84bbde62343d5a553dbc7457ba3da1a2563cf8f799bca6852a3d37792dbe7f0dd33dbe24ee3deb36e63d0cc116bdd83a343da9e2d7bc5823debadca29c3c5234cb3c018ee6bb34bdd03ce2e710bd09b5b13d730beabbbb7aaf3dab008abda5f92cbda46001bd1f4637bcec9c3bbdc10cdabc7977273c905513bd0cf3953d35d2ccbc9e3da0bce0a021bd192545bc545e2ebc955c0f3b5ca021bd2b81dbbcaf819dbc11c24a3da52f913c6013b63c88c8853d4590393de79a8b3d91f0f4bc4ba911bdc216a33a7817d3bc108a0dbc229b99bc7a4a873d88a2fcbcdb902fbda01389bcf724febc0c069dbde6a31d3db39e7b3c4845f6bcae89c0bd6db12cbdb8021b3de943a53c546f973c6ec88bbbc7de0ebc2bb1ac3da19b43bd6b1c7d3ddf17a63dfcdf303dd264d3bc4906693d122701bde42c9abb2eb73cbc7cab22bd0fee89bc48b3bdbcef4a17bc8b61403c40fff63cddf78bbd4451c8bd63ab273c3ab7b6bd390ba03de3e8123d9969d9bdf59980bb6c928abd61f7d0bd4a8575bddb6136bd710c293dccc862bcf0ced9bc9263ad3cea1e17bcc8f46b3da0ac1abd145ad93bb823c1bd0bb62ebda0151f3dc895dc3da1748a3a99a27bbd353ae53cae820abdbf49c63da3a64bbd39962b3db88fac3d95b8ea3aeb4a90bcf42c6a3de09517bd99779cba1847a0bd4191bd3df77da6bdfdb514bc6ad93ebd151590bcb3bc683d383f4a3dc2e118bc3c5988bdc7a9b1bdf164b23a6a0e32bdac7317bd36282fbd25efa83c5e97d43c3f24cd3c2109bbba45d4efbc4456d6bc80fd0dbd9ba95fbdb320253e216da73dd63bf4bc08daab3c038670bb9b3d033ddd61573daf8909bdf73728bd93effa3cecbd64bd9cad37bd9dfff03b42a65ebd68515bbc367255bd2d51c73c21fb2dbdf2f5b3bcd85b603d5642463d84e172bda2dbb8bde16d0abee62cb23c1f6d1dbdac2212bd9bc1863b747ba93c98ec943c8ab1563db114c3bb7b8d033d0109e93d3e3a6dbd79c70fbcf51068bdce7f423cc406703d6ded01bcaf4fa63c63c4033d891921bd2c2e41bddbc83bbd19f9e6bdc7db98bc94ebbfba66a832bd7d1fd13dc21fa93df6394b3d32e5b13b1853a73c81fa53bb01853d3dc1148cbcbef1a03d48ebb7bc8058203d6cc58a3d8150d2bcbaeb27bd828e983d9d2b363deb72ab3c88d75ebd5fa1ce3d0bf277bd85d528bd0ad0913de760babc8fed80bd0d44aaba2eff72bda4cf783d7b4804bd973b75bdefee9d3c5b968fbdf186673cdcb421bdc45617bd45369bbd69918dbc9e35183d07ad763baf6b743addf2353d6c42c43c658e18bb8f6a57bda3a810bd62bc7f3c015d8c3d3f1491bdc36f51bc6d00a63c1c7f833c83f69a3d1dcf943c9a717dbc622350bd646203bb081685bd7ad02e3c9dd80e3d5f532c3d08a72a3bd7c7d9bc30dc70bcf8da55bde18ea13a4a9eed3c55ffaa3c6a239f3d8843c63c59e5283dc1a2a83b8d211cbe03f042bd48a29c3ddb1d30bc74c1913c32f9573db5170a3daac527bce483f0bcc8fd7cbde56b963d8ffb413df86cb33d1c59a5bbdb5e39bbc7f00d3d5d4c023d422fd7bb74e767bc9adaccbdf2c2143c8cab3a3dbbac043e9a9bd73a5cfa0ebdce0e443df0213e3d2d61ef3cdb099ebce459bf3c34d044bcfbc7fab968b6dc3de0894c3978f4163d9b727b3d89e09ebc12de593cac7fba3cc2a363bd310dab3d6e32853d66f23abdeb53b0bc6876043ef8998fbcec8e49bc0891e23c71659cbaebdb1dbd98532fbdaf4f57bcc279c13d7b41543d34a8153d6010e8bd3a0e0fbdbf7f4cbd35d420bd063289bd15e3e63ce40218bd5a34593c1cbf55bd116f033d');
INSERT INTO studybot_tides_0e714fd9.source VALUES ('My Clippings.txt', '2.2   ba5ffa800905131bf5cc922ac2f4758b8afca0575bdfb8437dfa75b137ccb402', '2.2   174.2220038.1798511668068201401.1798511668068201401', NULL, '[]');
INSERT INTO studybot_tides_0e714fd9.source VALUES ('empty.txt', NULL, '2.2   0.2220039.1798511668068201401.1798511668068201401', 'The file is empty or holds no text. Add text to it, or take it out of the course folder.', '[]');
INSERT INTO studybot_tides_0e714fd9.source VALUES ('lecture.vtt', '2.2  https://school.example/lecture.mp4 262551461119e992a1869903ea95f548b29cbca3e33d1534eb4534cf844cb333', '2.2  https://school.example/lecture.mp4 207.2220037.1798511668068098097.1798511668068098097', NULL, '["Empty or damaged cues were left out: 1."]');
INSERT INTO studybot_tides_0e714fd9.source VALUES ('notes/tides.md', '2.2  https://school.example/tides 11361eed2fa455ecff027067ed21aff5cdbb625ec2db6f70c560c3fa5cfe6ba3', '2.2  https://school.example/tides 228.2220036.1798511668736655016.1798511668736655016', NULL, '[]');
SELECT pg_catalog.setval('studybot_records_a94e7bcf_kept.exchange_id_seq', 3, true);
SELECT pg_catalog.setval('studybot_tides_0e714fd9.passage_id_seq', 6, true);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.access_key
    ADD CONSTRAINT access_key_digest_key UNIQUE (digest);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.access_key
    ADD CONSTRAINT access_key_pkey PRIMARY KEY (id);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.asked
    ADD CONSTRAINT asked_pkey PRIMARY KEY (id);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.card
    ADD CONSTRAINT card_pkey PRIMARY KEY (id);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.course
    ADD CONSTRAINT course_pkey PRIMARY KEY (id);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.exchange
    ADD CONSTRAINT exchange_pkey PRIMARY KEY (id);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.records_info
    ADD CONSTRAINT records_info_pkey PRIMARY KEY (id);
ALTER TABLE ONLY studybot_records_a94e7bcf_kept.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (bucket);
ALTER TABLE ONLY studybot_tides_0e714fd9.index_info
    ADD CONSTRAINT index_info_pkey PRIMARY KEY (id);
ALTER TABLE ONLY studybot_tides_0e714fd9.keywords
    ADD CONSTRAINT keywords_pkey PRIMARY KEY (rowid);
ALTER TABLE ONLY studybot_tides_0e714fd9.passage
    ADD CONSTRAINT passage_pkey PRIMARY KEY (id);
ALTER TABLE ONLY studybot_tides_0e714fd9.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (path);
CREATE INDEX ix_asked_day ON studybot_records_a94e7bcf_kept.asked USING btree (day);
CREATE INDEX ix_card_course_id ON studybot_records_a94e7bcf_kept.card USING btree (course_id);
CREATE INDEX ix_exchange_conversation ON studybot_records_a94e7bcf_kept.exchange USING btree (conversation);
CREATE INDEX ix_exchange_course_id ON studybot_records_a94e7bcf_kept.exchange USING btree (course_id);
CREATE INDEX ix_usage_started ON studybot_records_a94e7bcf_kept.usage USING btree (started);
CREATE INDEX ix_passage_digest ON studybot_tides_0e714fd9.passage USING btree (digest);
CREATE INDEX ix_passage_source ON studybot_tides_0e714fd9.passage USING btree (source);
CREATE INDEX keywords_words_idx ON studybot_tides_0e714fd9.keywords USING gin (words);
