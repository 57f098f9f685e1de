-- The instructions after each step of a trace that changed the hash, as varints. It is empty if they are not known.
ALTER TABLE trace ADD COLUMN sizes BLOB NOT NULL DEFAULT x'';

-- So that the next run replays each function once, for its sizes.
UPDATE trace SET route = 0;

-- A compiler of whole modules is traced only where that is asked for, and what it does to one function depends on the others.
CREATE TABLE module_trace (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    module    TEXT NOT NULL,
    function  TEXT NOT NULL,
    data      BLOB NOT NULL, -- JSON, in a zstd frame
    UNIQUE (series_id, module, function)
);

-- What such a compiler said of its passes while a module was traced.
CREATE TABLE module_event (
    series_id INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    module    TEXT NOT NULL,
    kind      TEXT NOT NULL,
    pass      TEXT NOT NULL,
    name      TEXT NOT NULL,
    count     INTEGER NOT NULL,
    PRIMARY KEY (series_id, module, kind, pass, name)
) WITHOUT ROWID;
