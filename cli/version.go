package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/store"
)

const modulePath = "github.com/optbench/optbench"

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Example: `  # Say which build this is, for a bug report.
  optbench version`,
		Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Println("optbench", version())
			return err
		},
	}
}

func version() string {
	text := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				text = module.Version
			}
		}
	}
	text += fmt.Sprintf(" %s %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if store.Available() != nil {
		text += ", without SQLite, which needs cgo"
	}
	return text
}
