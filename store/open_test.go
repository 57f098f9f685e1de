//go:build cgo

package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// contents returns the files of a folder, but for SQLite's index of a log, which holds no data.
func contents(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	all := map[string][]byte{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "-shm") {
			all[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
			must(t, err)
		}
	}
	return all
}

func TestAwkwardPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a b", "what?mode=memory", "a#b", "100%", "%41", "é&x=y", ":memory:", "file:x"} {
		path := filepath.Join(name, name)
		s := openAt(t, path)
		record(t, s, okResult("f", 1))
		if info, err := os.Stat(path); err != nil || info.Size() == 0 {
			t.Errorf("%s is missing or empty: %v", path, err)
		}
		equal(t, path, table(t, openAt(t, path), `SELECT function, journal_mode FROM results, pragma_journal_mode`), []string{"f wal"})
	}
}

func TestOpenExistingCreatesNothing(t *testing.T) {
	dir := t.TempDir()
	if _, err := OpenExisting(t.Context(), filepath.Join(dir, "results", FileName)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	equal(t, "files", contents(t, dir), nil)
}

// leftBy returns the files that a script leaves, whether it exits or is killed.
func leftBy(t *testing.T, script string, killed bool) map[string][]byte {
	t.Helper()
	dir := t.TempDir()
	db, err := connect(filepath.Join(dir, FileName), "mode=rwc")
	must(t, err)
	_, err = db.Exec(script)
	must(t, err)
	open := contents(t, dir)
	must(t, db.Close())
	if killed {
		return open
	}
	return contents(t, dir)
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	const theirs, logged = `CREATE TABLE run (x);`, `PRAGMA journal_mode = WAL;`
	ours := fmt.Sprintf(`%s PRAGMA application_id = %d; PRAGMA user_version = 1; %s`, theirs, applicationID, logged)
	for name, c := range map[string]struct {
		files map[string][]byte
		want  error
	}{
		"one byte":         {map[string][]byte{FileName: {'x'}}, errForeign},
		"text":             {map[string][]byte{FileName: bytes.Repeat([]byte("notes\n"), 2000)}, errForeign},
		"another database": {leftBy(t, theirs, false), errForeign},
		"another id":       {leftBy(t, `PRAGMA application_id = 7; PRAGMA user_version = 1`, false), errForeign},
		"another in WAL":   {leftBy(t, logged+theirs, false), errForeign},
		"another, killed":  {leftBy(t, logged+theirs, true), errForeign},
		"newer":            {leftBy(t, ours+`PRAGMA user_version = 999`, false), errNewer},
		"newer, killed":    {leftBy(t, ours+`PRAGMA user_version = 999`, true), errNewer},
	} {
		dir := t.TempDir()
		for file, content := range c.files {
			must(t, os.WriteFile(filepath.Join(dir, file), content, 0o666))
		}
		if _, err := Open(t.Context(), filepath.Join(dir, FileName)); !errors.Is(err, c.want) || !strings.Contains(err.Error(), dir) {
			t.Errorf("%s: got %v, want %v and the path", name, err, c.want)
		}
		equal(t, name, contents(t, dir), c.files)
	}
}

func TestMigration(t *testing.T) {
	old := newStore(t)
	record(t, old, okResult("f", 1))
	before := dump(t, old)
	next := append(migrations(), `ALTER TABLE run ADD COLUMN note TEXT DEFAULT 'added'`)

	if _, err := open(t.Context(), old.path, append(next, `CREATE TABLE run (x)`)); err == nil {
		t.Fatal("a broken step was applied")
	}
	equal(t, "after a failed upgrade", dump(t, old), before)

	for range 2 {
		upgraded, err := open(t.Context(), old.path, next)
		must(t, err)
		equal(t, "after an upgrade", table(t, upgraded, `SELECT note, function FROM run, results`), []string{"added f"})
		must(t, upgraded.Close())
	}
	if _, err := old.Begin(t.Context(), smallRun()); !errors.Is(err, errNewer) {
		t.Errorf("a program that was open during the upgrade wrote: %v", err)
	}
}

var update = flag.Bool("update", false, "write the database of the latest schema to testdata")

func writeSpecimen(t *testing.T) {
	t.Helper()
	s := newStore(t)
	w, err := s.Begin(t.Context(), fullRun())
	must(t, err)
	must(t, w.Add(t.Context(), Batch{Workload: "w", Pipeline: "O2", Results: []Result{fullResult()}, Traces: []Trace{someTrace()}}))
	must(t, errors.Join(w.Finish(t.Context()), s.Close()))
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(contents(t, filepath.Dir(s.path))[FileName])
	must(t, errors.Join(err, packer.Close(), os.WriteFile(fmt.Sprintf("testdata/v%d.db.gz", s.version), packed.Bytes(), 0o666)))
}

// testdata holds a database as each version of the schema wrote it. Each has one run of fullRun with fullResult.
func TestDatabasesOfEveryVersionOpen(t *testing.T) {
	const schema = `SELECT sql FROM sqlite_schema ORDER BY name`
	if *update {
		writeSpecimen(t)
	}
	wantRows := []string{fmt.Sprintf("1 %s abc w %[1]s %[1]sf O2 ok 1 2 9 16 8000000000000000  <nil>", awkward)}
	for version := 1; version <= len(migrations()); version++ {
		packed, err := os.ReadFile(fmt.Sprintf("testdata/v%d.db.gz", version))
		must(t, err)
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		must(t, err)
		content, err := io.ReadAll(reader)
		must(t, err)
		path := filepath.Join(t.TempDir(), FileName)
		must(t, os.WriteFile(path, content, 0o666))

		s := openAt(t, path)
		equal(t, "schema", table(t, s, schema), table(t, newStore(t), schema))
		series, err := s.Series(t.Context(), 1)
		must(t, err)
		results, err := s.results(t.Context(), series[0])
		must(t, err)
		equal(t, "results", results, []Result{fullResult()})
		equal(t, "views", table(t, s, `SELECT results.*, host, shard FROM results JOIN times USING (run_id)`), wantRows)
		equal(t, "verdicts", table(t, s, `SELECT verdict, reason, blocks, blocks_reached FROM verdicts`), []string{"same why 12 13"})
		equal(t, "totals", table(t, s, `SELECT metric, value FROM totals WHERE workload = 'w' AND pipeline = 'O2' AND value IN (2, 9, 15, 16) ORDER BY 1`),
			[]string{"code_bytes 9", "compile_time 16", "executed 15", "instructions 2"})
		steps, err := s.Trace(t.Context(), series[0], someTrace().TraceKey)
		must(t, err)
		equal(t, "trace", steps, someTrace().Steps)
		record(t, s, okResult("f", 1))
	}
}

func TestWaitingForTheLockCanBeCancelled(t *testing.T) {
	s := newStore(t)
	other := openAt(t, s.path)
	must(t, s.write(t.Context(), func(*sql.Tx) error {
		if _, err := other.Runs(t.Context()); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		if _, err := other.Begin(ctx, smallRun()); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
}
