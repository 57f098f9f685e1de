package collect

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
)

var sourceExtensions = map[invocation.Language]string{invocation.C: ".i", invocation.CXX: ".ii"}

// preprocess returns a unit's text with its headers, once that is known to compile alone.
func (c *collector) preprocess(ctx context.Context, u *unit) ([]byte, error) {
	d, err := c.driverFor(ctx, u)
	if err != nil {
		return nil, err
	}
	v, err := c.viewOf(u)
	if err != nil {
		return nil, err
	}
	u.tool, u.refused = c.versionOf(ctx, u, d.words[0]), d.refused
	var maps []string
	if d.mapsMacros {
		maps = v.prefixMaps("-fmacro-prefix-map")
	}
	// With -g, GCC would write its folder and its macros into the text.
	flags := slices.DeleteFunc(slices.Clone(d.flags), isDebugFlag)
	text, err := c.command(u,
		d.words,
		invocation.Words(optimising(flags)),
		v.includes(d.includes, d.isClang),
		maps,
		[]string{"-E", "-x", string(u.Language), v.path(u.Source)},
	).Output(ctx)
	if err != nil {
		return nil, v.explain(firstError(err))
	}
	text = withMarkersRenamed(text, v.places)
	return text, c.choosePipeline(ctx, u, d, text)
}

func isDebugFlag(flag invocation.Flag) bool {
	return strings.HasPrefix(flag[0], "-g") && flag[0] != "-gcc-toolchain"
}

// lineMarker matches the start of `# 12 "file" 1`. Its groups are all before the file, and the file.
var lineMarker = regexp.MustCompile(`^(#(?:line)? \d+ )("(?:[^"\\]|\\.)*")`)

// withMarkersRenamed keeps the markers, since a compiler is more lenient in what they call a system header.
func withMarkersRenamed(text []byte, places places) []byte {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	renamed := make([]byte, 0, len(text))
	for line := range strings.Lines(string(text)) {
		if parts := lineMarker.FindStringSubmatch(line); parts != nil {
			if file, err := strconv.Unquote(parts[2]); err == nil && places.hold(file) {
				line = parts[1] + `"` + escape.Replace(places.nameOf(file)) + `"` + line[len(parts[0]):]
			}
		}
		renamed = append(renamed, line...)
	}
	return renamed
}

// pipelineFlags leaves out the level of optimisation, which is the pipeline's to choose, and debug information.
func pipelineFlags(flags []invocation.Flag) []string {
	return invocation.Words(slices.DeleteFunc(slices.Clone(flags), func(flag invocation.Flag) bool {
		return isDebugFlag(flag) || strings.HasPrefix(flag[0], "-O")
	}))
}

func (d driver) pipeline() []string {
	return slices.Concat(d.words, []string{"-O2"}, pipelineFlags(d.flags))
}

// usualUnits returns, for each language, a unit whose compiler and flags most of its units have.
func usualUnits(units []*unit) map[invocation.Language]*unit {
	keys, counts := map[*unit]string{}, map[string]int{}
	for _, u := range units {
		keys[u] = keyOf(append([]string{string(u.Language), u.Compiler}, pipelineFlags(u.Flags)...))
		counts[keys[u]]++
	}
	usual := map[invocation.Language]*unit{}
	for _, u := range units {
		best := usual[u.Language]
		lead := counts[keys[u]] - counts[keys[best]]
		if lead > 0 || (lead == 0 && u.stem < best.stem) {
			usual[u.Language] = u
		}
	}
	return usual
}

// choosePipeline compiles the text as the printed config will: with the usual
// flags, so that the config is short, or with the unit's own if it needs them.
func (c *collector) choosePipeline(ctx context.Context, u *unit, own driver, text []byte) error {
	dir, err := os.MkdirTemp(c.scratch, "")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // or else it goes with the scratch folder
	name := "source" + sourceExtensions[u.Language]
	if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
		return err
	}
	candidates := [][]string{own.pipeline()}
	usual, err := c.driverFor(ctx, c.usual[u.Language])
	if err == nil && slices.Equal(usual.words, own.words) && !slices.Equal(usual.pipeline(), own.pipeline()) {
		candidates = slices.Insert(candidates, 0, usual.pipeline())
	}
	for _, pipeline := range candidates {
		compile := c.command(u, pipeline, []string{"-c", name, "-o", "source.o"})
		compile.Dir = dir
		if err = compile.Run(ctx); err == nil {
			u.pipeline = pipeline
			return nil
		}
	}
	return fmt.Errorf("once preprocessed, it does not compile: %w", firstError(err))
}
