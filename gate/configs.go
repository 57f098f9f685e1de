package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/optbench/optbench/runner/config"
)

// A pastConfig is the user's config as a commit has it.
type pastConfig struct {
	*config.Config
	path  string // from the root
	moved bool   // the working tree has it elsewhere
}

// configAt returns the config with a commit's own optimiser, if the commit has the file.
func (t *tracker) configAt(ctx context.Context, sha string) (*config.Config, error) {
	past, err := t.pastConfig(ctx, sha)
	if err != nil {
		return nil, err
	}
	return withOptimiserOf(t.config, past), nil
}

func withOptimiserOf(cfg *config.Config, past *pastConfig) *config.Config {
	own := cfg
	if past != nil {
		own = past.Config
	}
	mixed := cfg.WithOptimiserOf(own)
	mixed.Warnings = nil // they were given once
	return mixed
}

// pastConfig returns nil if the commit has no such file.
func (t *tracker) pastConfig(ctx context.Context, sha string) (past *pastConfig, err error) {
	if past, known := t.configs[sha]; known {
		return past, nil
	}
	defer func() {
		if err == nil {
			t.configs[sha] = past
		}
	}()
	paths := t.configPaths()
	for _, path := range paths {
		if data, found := t.repo.File(ctx, sha, path); found {
			return t.parseConfig(sha, path, t.config.Dir, data)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	return t.movedConfig(ctx, sha)
}

// configPaths returns where the repository has the config: as it was named, and with any link followed.
func (t *tracker) configPaths() (paths []string) {
	named := filepath.Join(t.config.Dir, filepath.Base(t.config.Path))
	resolved, _ := filepath.EvalSymlinks(named)
	for _, path := range []string{named, resolved} {
		if name, inside := t.repo.Relative(path); inside {
			paths = append(paths, name)
		}
	}
	return slices.Compact(paths)
}

func (t *tracker) parseConfig(sha, path, dir string, data []byte) (*pastConfig, error) {
	cfg, err := config.Parse(fmt.Sprintf("%.7s:%s", sha, path), data, os.Environ())
	if err != nil {
		return nil, err
	}
	cfg.Dir, cfg.Home = dir, dir
	if folder, inside := t.repo.Relative(dir); inside { // the commit has its own copy of what lies beside the config
		cfg.Home = filepath.Join(config.Repo, folder)
	}
	return &pastConfig{Config: cfg, path: path}, nil
}

// movedConfig looks among the files of a commit that the working tree lacks, for the config that is most like the user's.
// Git's own search for renames would miss a short file that was edited too, and one that is not added yet.
func (t *tracker) movedConfig(ctx context.Context, sha string) (best *pastConfig, err error) {
	files, err := t.repo.Files(ctx, sha)
	mostShared := 0
	for _, path := range files {
		extension := filepath.Ext(path)
		mayBeConfig := extension == ".yaml" || extension == ".yml" || extension == ".json" || (extension != "" && extension == filepath.Ext(t.config.Path))
		if !mayBeConfig || exists(filepath.Join(t.repo.Root, path)) {
			continue
		}
		data, _ := t.repo.File(ctx, sha, path)
		past, err := t.parseConfig(sha, path, filepath.Join(t.repo.Root, filepath.Dir(path)), data)
		if err != nil {
			continue // it is some other file
		}
		if shared := sharedTraits(past.Config, t.config); shared > mostShared {
			past.moved = true
			best, mostShared = past, shared
		}
	}
	return best, err
}

// sharedTraits counts the names, inputs and commands that two configs have in common.
func sharedTraits(a, b *config.Config) (shared int) {
	ofB := traits(b)
	for _, trait := range traits(a) {
		if slices.Contains(ofB, trait) {
			shared++
		}
	}
	return shared
}

func traits(cfg *config.Config) (all []string) {
	for _, w := range cfg.Workloads {
		all = append(append(all, "workload "+w.Name), w.Go...)
		for _, pattern := range w.Patterns() {
			all = append(all, within(cfg.Dir, pattern))
		}
	}
	for _, p := range cfg.Pipelines {
		all = slices.Concat(all, []string{"pipeline " + p.Name}, p.Passes, p.Command)
	}
	return slices.Concat(all, cfg.Build, cfg.Worker)
}
