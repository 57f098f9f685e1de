-- A compiler may write something else than IR, from something else than IR.
ALTER TABLE definition ADD COLUMN is_foreign INTEGER NOT NULL DEFAULT 0;

-- Its functions then have no inputs of their own, so the module says what it was made from. 0 is not known.
ALTER TABLE module_sample ADD COLUMN input_hash INTEGER NOT NULL DEFAULT 0;
ALTER TABLE module_sample ADD COLUMN is_empty INTEGER NOT NULL DEFAULT 0;
