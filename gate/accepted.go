package gate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner/config"
)

// acceptedFile returns the path of the accepted regressions to show: from the root, if that is where it lies.
func (t *tracker) acceptedFile() string {
	path := t.config.AcceptedPath()
	if name, inside := t.repo.Relative(path); inside {
		return name
	}
	return path
}

// accepted returns the working tree's entries as they stand against a commit.
// One that the commit has already was meant for an earlier change, and would
// otherwise let every later one through. Only a date keeps it in force, and
// never for a drift budget, whose start already holds what it accepted.
func (t *tracker) accepted(ctx context.Context, sha string, drift bool) (all []report.Acceptance, err error) {
	data, err := os.ReadFile(t.config.AcceptedPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entries, err := t.config.ParseAccepted(t.acceptedFile(), data)
	merged := t.acceptedAt(ctx, sha)
	today := time.Now().UTC().Format(time.DateOnly)
	for _, e := range entries {
		a := report.Acceptance{
			Workload: e.Workload, Pipeline: e.Pipeline, Module: e.Module, Function: e.Function, Subject: report.Subject(e.Metric), Reason: e.Reason,
		}
		if e.Ceiling != nil {
			a.Ceiling = float64(*e.Ceiling)
		}
		isMerged := slices.ContainsFunc(merged, func(m config.Acceptance) bool { return reflect.DeepEqual(m, e) })
		switch {
		case e.Expires != "" && e.Expires < today:
			a.Lapsed = "expired on " + e.Expires
		case isMerged && (e.Expires == "" || drift):
			a.Lapsed = "was for an earlier change"
		}
		all = append(all, a)
	}
	return all, err
}

// acceptedAt returns the entries of a commit, wherever the file was then or is now.
func (t *tracker) acceptedAt(ctx context.Context, sha string) (entries []config.Acceptance) {
	resolved, _ := filepath.EvalSymlinks(t.config.AcceptedPath())
	paths := []string{t.config.AcceptedPath(), resolved}
	then := t.config
	if past, _ := t.pastConfig(ctx, sha); past != nil { // measuring that commit reports any error
		then, paths = past.Config, append(paths, past.AcceptedPath())
	}
	for _, path := range slices.Compact(paths) {
		name, _ := t.repo.Relative(path)
		data, _ := t.repo.File(ctx, sha, name)
		found, _ := then.ParseAccepted(name, data) // a file that was broken there accepted nothing
		entries = append(entries, found...)
	}
	return entries
}
