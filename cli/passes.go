package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

func (a *app) passesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "passes [NAME]",
		Short: "List passes and presets, or describe one",
		Long: `Lists the passes and presets that a pipeline may name. With NAME it gives a pass's
options and rewrites and the presets that run it, or the passes of a preset.`,
		Example: `  # What is there?
  optbench passes

  # What does this pass do, and where is it used?
  optbench passes jump-thread

  # What does this preset run?
  optbench passes O2`,
		Args: arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			entries, err := passEntries(a.registry)
			switch {
			case err != nil:
				return err
			case len(args) > 0:
				return describePass(os.Stdout, entries, args[0], asJSON)
			case asJSON:
				return writePassesJSON(os.Stdout, entries)
			}
			return writePasses(os.Stdout, a.registry)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of objects, or one object for NAME")
	return cmd
}

func writePasses(w io.Writer, registry *passes.Registry) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Passes:")
	for _, info := range registry.Passes() {
		fmt.Fprintf(table, "  %s\t%s\n", info.Name, info.Summary)
		for _, o := range info.Options {
			fmt.Fprintf(table, "  \t  <%s=%d> %s (%d to %d)\n", o.Name, o.Default, o.Summary, o.Min, o.Max)
		}
	}
	fmt.Fprintln(table, "\nPresets:")
	for _, preset := range registry.Presets() {
		fmt.Fprintf(table, "  %s\t%s\n  \t  %s\n", preset.Name, preset.Summary, cmp.Or(preset.Passes, "(no passes)"))
	}
	return table.Flush()
}

// A passEntry describes a pass or a preset.
type passEntry struct {
	Name     string        `json:"name"`
	Kind     string        `json:"kind"`
	Summary  string        `json:"summary"`
	Scope    string        `json:"scope"` // of a preset, the widest among its passes
	Options  []pass.Option `json:"options,omitempty"`
	Rewrites []string      `json:"rewrites,omitempty"`
	Presets  []string      `json:"presets,omitempty"` // that run the pass
	Passes   *string       `json:"passes,omitempty"`

	steps []passes.Step // of a preset
}

func passEntries(registry *passes.Registry) ([]passEntry, error) {
	var entries []passEntry
	for _, info := range registry.Passes() {
		entries = append(entries, passEntry{
			Name: info.Name, Kind: "pass", Summary: info.Summary, Scope: info.Scope.String(), Options: info.Options, Rewrites: info.Rewrites,
		})
	}
	for _, preset := range registry.Presets() {
		pipeline, err := registry.Parse(preset.Name)
		if err != nil {
			return nil, err
		}
		steps, widest := pipeline.Steps(), pass.FunctionScope
		for _, step := range steps {
			widest = max(widest, step.Scope)
			if used := &entries[step.Pass]; !slices.Contains(used.Presets, preset.Name) {
				used.Presets = append(used.Presets, preset.Name)
			}
		}
		entries = append(entries, passEntry{
			Name: preset.Name, Kind: "preset", Summary: preset.Summary, Scope: widest.String(), Passes: &preset.Passes, steps: steps,
		})
	}
	return entries, nil
}

// sights explains the scopes that go beyond one function.
var sights = map[string]string{
	pass.CalleeScope.String(): "It runs on callees first, and reads them. So a pipeline with it is measured on whole modules.",
	pass.ModuleScope.String(): "It sees the whole module. So a pipeline with it is measured on whole modules.",
}

// describePass writes all that is known of one pass or preset.
func describePass(w io.Writer, entries []passEntry, name string, asJSON bool) error {
	var names []string
	for _, e := range entries {
		names = append(names, e.Name)
	}
	at := slices.Index(names, name)
	if at < 0 {
		return fmt.Errorf("there is no pass or preset %q%s\n`%s passes` lists them", name, suggest.Hint(name, names), programName())
	}
	e := entries[at]
	if asJSON {
		return writePassesJSON(w, e)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s, a %s: %s\n", e.Name, e.Kind, e.Summary)
	if sight := sights[e.Scope]; sight != "" {
		fmt.Fprintln(table, sight)
	}
	if len(e.Options) > 0 {
		fmt.Fprintf(table, "\nOptions, as in %s<%s=%d>:\n", e.Name, e.Options[0].Name, e.Options[0].Default)
	}
	for _, o := range e.Options {
		fmt.Fprintf(table, "  %s\t%s (%d to %d; the default is %d)\n", o.Name, o.Summary, o.Min, o.Max, o.Default)
	}
	if len(e.Rewrites) > 0 {
		fmt.Fprintf(table, "\nRewrites, which `opt --stats` and each run count:\n  %s\n", strings.Join(e.Rewrites, "\n  "))
	}
	if len(e.steps) > 0 {
		fmt.Fprintln(table, "\nPasses, in order:")
	}
	for _, step := range e.steps {
		fmt.Fprintf(table, "  %s\t%s\n", step.Text, entries[step.Pass].Summary)
	}
	if e.Passes == nil {
		fmt.Fprintf(table, "\nPresets that run it: %s\n", cmp.Or(strings.Join(e.Presets, ", "), "none"))
	} else {
		fmt.Fprintf(table, "\nDefinition: %s\n", cmp.Or(*e.Passes, "(no passes)"))
	}
	return table.Flush()
}

func writePassesJSON[T passEntry | []passEntry](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
