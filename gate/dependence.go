package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/runner/provenance"
)

// commandWords returns the words of all the commands that a config measures with.
func commandWords(cfg *config.Config) (words []string) {
	for _, c := range kinds.Commands(cfg) {
		words = append(words, c.Words...)
	}
	return words
}

// fragments returns the words, and whatever may be a path within one, as in -load=x.so or a line for a shell.
func fragments(words []string) (all []string) {
	for _, word := range words {
		all = append(append(all, word), strings.FieldsFunc(word, func(c rune) bool {
			return unicode.IsSpace(c) || strings.ContainsRune(`=,:;|&<>()'"`, c)
		})...)
	}
	return all
}

// namesCheckout reports whether some words name a file or a folder of whichever checkout they are run in.
func (t *tracker) namesCheckout(words []string) bool {
	if config.Mentions(words, config.Repo) || (config.Mentions(words, config.Folder) && len(t.configPaths()) > 0) {
		return true
	}
	return slices.ContainsFunc(fragments(words), func(fragment string) bool {
		return filepath.IsLocal(fragment) && exists(filepath.Join(t.repo.Root, fragment))
	})
}

// checkDependence refuses a config under which all commits would run the same programs, and so always agree.
func (t *tracker) checkDependence(ctx context.Context, commits ...string) error {
	cfg := t.config
	if t.namesCheckout(commandWords(cfg)) {
		return t.checkEscapes(false)
	}
	if err := t.checkEscapes(true); err != nil || len(cfg.Build) > 0 || t.buildsOwnWorker(cfg) {
		return err
	}
	// A repository may track nothing but lists of passes. A command that never changes is more likely a slip.
	listsPasses := slices.ContainsFunc(cfg.Pipelines, func(p config.Pipeline) bool { return len(p.Passes) > 0 })
	for _, sha := range commits {
		past, err := t.pastConfig(ctx, sha)
		if err != nil {
			return nil //nolint:nilerr // measuring that commit reports it
		}
		if past != nil && (listsPasses || !slices.Equal(commandWords(withOptimiserOf(cfg, past)), commandWords(cfg))) {
			return nil
		}
	}
	return fmt.Errorf("%w: nothing that is measured depends on the checkout, so every commit would get the same results; "+
		"in the config, name the repository's optimiser in `command` or `worker`, as in {repo}/build/opt, and say in `build` how to build it",
		report.ErrCannotJudge)
}

// checkEscapes refuses a program of the user's tree that is named so that every checkout would run that same one.
func (t *tracker) checkEscapes(anyFile bool) error {
	commands := [][]string{t.config.Worker}
	for _, p := range t.config.Pipelines {
		commands = append(commands, p.Command, p.Assemble)
	}
	var errs []error
	for _, words := range slices.DeleteFunc(commands, func(words []string) bool { return len(words) == 0 }) {
		suspects := words[:1]
		if anyFile {
			suspects = fragments(words)
			onPath, _ := process.Find("", words[0])
			suspects = append(suspects, onPath)
		}
		for _, suspect := range suspects {
			if inside, ok := t.repo.Relative(suspect); ok {
				errs = append(errs, fmt.Errorf("%w: every commit would use the working tree's %s; write {repo}/%s in the config", report.ErrCannotJudge, suspect, inside))
				break
			}
		}
	}
	return errors.Join(errs...)
}

// checkBorrowing refuses another checkout that runs or reads the working tree's version of one of its own
// files. A script with an absolute path does that, and so does a PATH that leads into the working tree.
func (t *tracker) checkBorrowing(other *runner.Session) error {
	for _, path := range other.Watch().OutsideFiles() {
		resolved, _ := filepath.EvalSymlinks(path)
		name, inside := t.repo.Relative(resolved)
		if inside && provenance.Differ(resolved, filepath.Join(other.Watch().Root, name)) {
			return fmt.Errorf("%w: every commit would use the working tree's %s; name it by its path from the checkout, as in {repo}/%s",
				report.ErrCannotJudge, path, name)
		}
	}
	return nil
}
