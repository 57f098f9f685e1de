package collect

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
	"github.com/optbench/optbench/internal/process"
)

// A group is the units that one workload holds: all of IR, or the sources that one command compiles.
type group struct {
	name      string
	folder    string // "" unless another group has its extension
	extension string
	pipeline  []string // nil for IR
	units     []*unit
}

func (g *group) pattern() string { return path.Join(g.folder, "**", "*"+g.extension) }

// groupUnits also gives each unit its file.
func groupUnits(units []*unit, as Form, name string) []*group {
	name = portable(name)
	groups := []*group{{name: name, extension: ".ll.zst", units: units}}
	if as == Source {
		groups = slices.Concat(groupSources(units, invocation.C, name, "c"), groupSources(units, invocation.CXX, name, "cxx"))
	}
	for _, g := range groups {
		for _, u := range g.units {
			u.file = path.Join(g.folder, u.stem+g.extension)
		}
	}
	return groups
}

// groupSources returns the groups of one language, the largest first.
func groupSources(units []*unit, language invocation.Language, name, label string) []*group {
	var groups []*group
	for _, u := range units {
		if u.Language != language {
			continue
		}
		at := slices.IndexFunc(groups, func(g *group) bool { return slices.Equal(g.pipeline, u.pipeline) })
		if at < 0 {
			at = len(groups)
			groups = append(groups, &group{extension: sourceExtensions[language] + ".zst", pipeline: u.pipeline})
		}
		groups[at].units = append(groups[at].units, u)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(len(b.units), len(a.units)) })
	for i, g := range groups {
		g.name = name + "-" + numbered(label, i+1)
		if len(groups) > 1 {
			g.folder = numbered(label, i+1)
		}
	}
	return groups
}

func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return name + "-" + strconv.Itoa(n)
}

type configLines struct {
	Workloads []workloadLines `yaml:"workloads"`
	Pipelines []pipelineLines `yaml:"pipelines"`
}

type workloadLines struct {
	Name    string   `yaml:"name"`
	Files   []string `yaml:"files,flow,omitempty"`
	Sources []string `yaml:"sources,flow,omitempty"`
}

type pipelineLines struct {
	Name      string   `yaml:"name"`
	Passes    []string `yaml:"passes,flow,omitempty"`
	Command   []string `yaml:"command,flow,omitempty"`
	Output    string   `yaml:"output,omitempty"`
	Workloads []string `yaml:"workloads,flow,omitempty"`
}

var globSpecial = regexp.MustCompile(`[\\*?\[\]{}]`)

// configFor returns a whole config. dir is absolute, so that the lines work in a config that lies anywhere.
func configFor(groups []*group, dir string) (string, error) {
	var config configLines
	uses := map[string]int{}
	for _, g := range groups {
		patterns := []string{path.Join(globSpecial.ReplaceAllString(dir, `\$0`), g.pattern())}
		if g.pipeline == nil {
			config.Workloads = append(config.Workloads, workloadLines{Name: g.name, Files: patterns})
			config.Pipelines = append(config.Pipelines, pipelineLines{Name: "O2", Passes: []string{"O2"}})
			continue
		}
		compiler := filepath.Base(g.pipeline[0])
		uses[compiler]++
		config.Workloads = append(config.Workloads, workloadLines{Name: g.name, Sources: patterns})
		config.Pipelines = append(config.Pipelines, pipelineLines{
			Name:      numbered(compiler+"-O2", uses[compiler]),
			Command:   slices.Concat([]string{shortProgram(g.pipeline[0])}, g.pipeline[1:], []string{"-c", "{in}", "-o", "{out}"}),
			Output:    "object",
			Workloads: []string{g.name},
		})
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(config); err != nil {
		return "", err
	}
	err := encoder.Close()
	return text.String(), err
}

// shortProgram returns the bare name of a program if that finds it.
func shortProgram(program string) string {
	if found, err := process.Find("", filepath.Base(program)); err == nil && sameFile(found, program) {
		return filepath.Base(program)
	}
	return program
}

func sameFile(a, b string) bool { return invocation.RealDir("/", a) == invocation.RealDir("/", b) }
