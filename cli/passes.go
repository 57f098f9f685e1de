package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

func (a *app) passesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "passes",
		Short: "List passes and presets",
		Args:  arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if asJSON {
				return writePassesJSON(os.Stdout, a.registry)
			}
			return writePasses(os.Stdout, a.registry)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of objects")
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

func writePassesJSON(w io.Writer, registry *passes.Registry) error {
	type entry struct {
		Name     string        `json:"name"`
		Kind     string        `json:"kind"`
		Summary  string        `json:"summary"`
		Options  []pass.Option `json:"options,omitempty"`
		Rewrites []string      `json:"rewrites,omitempty"`
		Passes   *string       `json:"passes,omitempty"`
	}
	var entries []entry
	for _, info := range registry.Passes() {
		entries = append(entries, entry{Name: info.Name, Kind: "pass", Summary: info.Summary, Options: info.Options, Rewrites: info.Rewrites})
	}
	for _, preset := range registry.Presets() {
		entries = append(entries, entry{Name: preset.Name, Kind: "preset", Summary: preset.Summary, Passes: &preset.Passes})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(entries)
}
