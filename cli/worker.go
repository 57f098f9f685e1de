package cli

import (
	"github.com/spf13/cobra"

	"github.com/optbench/optbench/runner"
)

func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "worker",
		Short: "Run passes for another optbench, which starts this itself",
		Long:  "Serves the protocol of docs/worker-protocol.md on standard input and output, until the input ends.",
		Example: `  # A config with "worker: [bin/my-optbench]" has optbench start this:
  bin/my-optbench worker`,
		Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error { return runner.Serve(a.registry) },
	}
}
