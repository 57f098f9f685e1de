package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/optbench/optbench/configs"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a commented configs/default.yaml to start from",
		Args:  arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return writeDefaultConfig(filepath.Join(filepath.Join(args...), defaultConfig))
		},
	}
}

func writeDefaultConfig(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and was left as it is", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(configs.Default)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	_, err = fmt.Printf("Wrote %s. Edit it, or measure it as it is with `optbench run`.\n", path)
	return err
}
