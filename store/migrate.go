package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

// applicationID is "OPTB", in the header of every database of ours.
const applicationID = 0x4f505442

// The schema's version is the number of these files that have been applied, in
// the order of their names. To change the schema, add a file; never edit one.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is well formed
	steps := make([]string, len(names))
	for i, name := range names {
		text, _ := migrationFiles.ReadFile(name) // it was just listed
		steps[i] = string(text)
	}
	return steps
}

// storedVersion returns the version of the schema, which is 0 in an empty file.
func (s *Store) storedVersion(ctx context.Context, q querier) (int, error) {
	var id, version, objects int
	err := q.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&id, &version, &objects)
	switch {
	case isNotDatabase(err):
		return 0, errForeign
	case err != nil:
		return 0, err
	case id == 0 && version == 0 && objects == 0:
		return 0, nil
	case id != applicationID || version < 1:
		return 0, errForeign
	case version > s.version:
		return 0, fmt.Errorf("%w (schema %d; this one reads up to %d): upgrade optbench", errNewer, version, s.version)
	}
	return version, nil
}

// migrate applies the missing steps, all or none.
func (s *Store) migrate(ctx context.Context, steps []string) error {
	version, err := s.storedVersion(ctx, s.db)
	if err != nil {
		return err
	}
	if version < s.version {
		if err := s.transact(ctx, func(tx *sql.Tx) error { return s.upgrade(ctx, tx, steps) }); err != nil {
			return err
		}
	}
	// Only now, so that the application id is in the main file, where vet looks.
	_, err = s.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
	return err
}

func (s *Store) upgrade(ctx context.Context, tx *sql.Tx, steps []string) error {
	version, err := s.storedVersion(ctx, tx) // another process may have got here first
	if err != nil {
		return err
	}
	for ; version < len(steps); version++ {
		if _, err := tx.ExecContext(ctx, steps[version]); err != nil {
			return fmt.Errorf("upgrading to schema %d: %w", version+1, err)
		}
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d`, applicationID, version))
	return err
}
