package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/optbench/optbench/cli/internal/console"
	"github.com/optbench/optbench/cli/internal/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	var o scaffold.Options
	cmd := &cobra.Command{
		Use:   "init [DIR] [-- COMMAND...]",
		Short: "Write a config for the pass or compiler that a folder holds",
		Long: `Looks at the folder, writes configs/default.yaml to track what it holds, and has git
ignore the results. It overwrites nothing. These are the kinds that --for can name:

  llvm-pass  a pass plugin for LLVM's opt, as source or built
  llvm       LLVM's own source or build tree
  go-pass    a Go program that hands passes to cli.Main
  compiler   any other; COMMAND compiles the file {in} to {out}
  builtin    none of those: optbench's own passes, on Go's library`,
		Example: `  # Track what is here, and measure it.
  optbench init
  optbench run

  # Say how a compiler is built and run, and on which files.
  optbench init --build make --corpus 'tests/*.src' -- ./mycc -c {in} -o {out}

  # Gate each pull request. This works on a folder that has its config already, too.
  optbench init --ci github`,
		Args: func(cmd *cobra.Command, args []string) error {
			folders, _ := splitAtDash(cmd, args)
			return arguments(0, 1)(cmd, folders)
		},
	}
	cmd.RunE = interruptible(func(ctx context.Context, args []string) error {
		folders, command := splitAtDash(cmd, args)
		o.Dir, o.Command, o.OwnPasses = filepath.Join(folders...), command, a.ownPasses()
		plan, err := scaffold.Prepare(ctx, o)
		if err != nil {
			return err
		}
		if err := plan.Apply(); err != nil {
			return err
		}
		return writePlan(os.Stdout, plan, o.Dir)
	})
	flags := cmd.Flags()
	flags.StringVar((*string)(&o.Kind), "for", "", "take the folder for this `KIND` (default: by what it holds)")
	flags.StringVar(&o.CI, "ci", "", "also write the workflow for `SERVICE`: github or gitlab")
	flags.StringVar(&o.Build, "build", "", "build with this `LINE` for a shell (default: by the folder's build system)")
	flags.StringArrayVar(&o.Corpus, "corpus", nil, "measure the files that `PATTERN` matches in the folder; may be repeated")
	flags.StringVar(&o.Emit, "emit", "", "COMMAND writes this `FORMAT`: object, assembly, table or ir (default: object, or as -S says)")
	flags.StringVar(&o.Passes, "passes", "", "give opt -passes=`PIPELINE` (default: a plugin's own passes, or default<O2>)")
	flags.StringVar(&o.LLVMConfig, "llvm-config", "", "use the LLVM of this `PROGRAM` for a plugin (default: that of its build, or one on PATH)")
	flags.StringVar(&o.Checkout, "checkout", "", "have go.mod take optbench from `DIR` (default: where this program was built)")
	return cmd
}

// splitAtDash returns the arguments before and after "--". A lone word that
// begins with a dash is no command, but a folder that needs the "--".
func splitAtDash(cmd *cobra.Command, args []string) (folders, command []string) {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 || (len(args) == 1 && strings.HasPrefix(args[0], "-")) {
		return args, nil
	}
	return args[:dash], args[dash:]
}

// writePlan says what init found and wrote, and what to do next.
func writePlan(w io.Writer, plan *scaffold.Plan, dir string) error {
	lines := []string{plan.Found}
	made, grown := plan.Files()
	for _, name := range made {
		lines = append(lines, "  wrote "+filepath.Join(dir, name))
	}
	for _, name := range grown {
		lines = append(lines, "  added to "+filepath.Join(dir, name))
	}
	lines = append(append(lines, plan.Notes...), "", "Next:")
	if filepath.Clean(dir) != "." {
		lines[len(lines)-1] = "Next, in " + dir + ":"
	}
	fmt.Fprintln(w, console.Escape(strings.Join(lines, "\n")))

	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	self := shellquote.Join(programName())
	fmt.Fprintf(table, "  %s run\t# measure, and write results/report/index.html\n", self)
	if plan.Compare != "" {
		fmt.Fprintf(table, "  %s compare --pipelines %s\t# see how the two differ\n", self, plan.Compare)
	} else {
		fmt.Fprintf(table, "  %s gate --base %s\t# once this is in git: fail if an edit makes the code worse\n", self, shellquote.Join(plan.Branch))
	}
	return table.Flush()
}
