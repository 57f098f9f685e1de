package passes

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/optbench/optbench/passes/pass"
)

// A Preset is a name for a pipeline.
type Preset struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Passes  string `json:"passes"` // in the syntax of [Registry.Parse]
}

// A Registry is a set of passes and presets. It never changes.
type Registry struct {
	passes  []pass.Info
	presets []Preset
}

// Builtin returns the passes and presets that come with optbench.
func Builtin() *Registry { return &Registry{table(), presets()} }

// With returns a registry that has the extra passes after those of r.
func (r *Registry) With(extra ...pass.Info) (*Registry, error) {
	grown := &Registry{slices.Clone(r.passes), r.presets}
	for _, info := range extra {
		if err := errors.Join(grown.checkFree(info.Name), checkInfo(info)); err != nil {
			return nil, fmt.Errorf("cannot register the pass %q: %w", info.Name, err)
		}
		grown.passes = append(grown.passes, cloneInfo(info))
	}
	return grown, nil
}

// WithPreset returns a registry that has one more preset than r.
func (r *Registry) WithPreset(preset Preset) (*Registry, error) {
	err := r.checkFree(preset.Name)
	if err == nil {
		_, err = r.Parse(preset.Passes)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot register the preset %q: %w", preset.Name, err)
	}
	return &Registry{r.passes, append(slices.Clip(r.presets), preset)}, nil
}

// Passes returns a copy of the pass table.
func (r *Registry) Passes() []pass.Info {
	infos := make([]pass.Info, len(r.passes))
	for i, info := range r.passes {
		infos[i] = cloneInfo(info)
	}
	return infos
}

// Presets returns a copy of the presets.
func (r *Registry) Presets() []Preset { return slices.Clone(r.presets) }

func (r *Registry) findPass(name string) int {
	return slices.IndexFunc(r.passes, func(info pass.Info) bool { return info.Name == name })
}

func (r *Registry) findPreset(name string) int {
	return slices.IndexFunc(r.presets, func(p Preset) bool { return p.Name == name })
}

// names returns all that may begin an element of a pipeline.
func (r *Registry) names() []string {
	var names []string
	for _, info := range r.passes {
		names = append(names, info.Name)
	}
	for _, preset := range r.presets {
		names = append(names, preset.Name)
	}
	return append(names, fixpointKeyword)
}

func (r *Registry) checkFree(name string) error {
	if slices.Contains(r.names(), name) {
		return errors.New("the name is taken")
	}
	return checkNames("name", []string{name})
}

func checkInfo(info pass.Info) error {
	if info.New == nil {
		return errors.New("it has no New function")
	}
	if info.Scope > pass.ModuleScope {
		return errors.New("its scope is unknown")
	}
	for _, o := range info.Options {
		if o.Default < o.Min || o.Default > o.Max {
			return fmt.Errorf("the default of option %q is not from %d to %d", o.Name, o.Min, o.Max)
		}
	}
	return errors.Join(checkNames("option", optionNames(info)), checkNames("rewrite", info.Rewrites))
}

var validName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]*$`)

func checkNames(kind string, names []string) error {
	for i, name := range names {
		if !validName.MatchString(name) {
			return fmt.Errorf("the %s %q must be a letter followed by letters, digits, '-', '_' or '.'", kind, name)
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("the %s %q is listed twice", kind, name)
		}
	}
	return nil
}

func optionNames(info pass.Info) []string {
	names := make([]string, len(info.Options))
	for i, o := range info.Options {
		names[i] = o.Name
	}
	return names
}

func cloneInfo(info pass.Info) pass.Info {
	info.Options, info.Rewrites = slices.Clone(info.Options), slices.Clone(info.Rewrites)
	return info
}
