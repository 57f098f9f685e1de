package cli

import (
	"os"

	"github.com/optbench/optbench/configs"
	"github.com/optbench/optbench/runner/config"
)

// builtinConfig returns the config for a folder that has none.
func builtinConfig() (*config.Config, error) {
	text, warning := configs.Runnable()
	cfg, err := config.Parse("the built-in config", []byte(text), os.Environ())
	if err == nil && warning != "" && os.Getenv("OPTBENCH_WORKLOADS") == "" {
		cfg.Warnings = append(cfg.Warnings, warning)
	}
	return cfg, err
}
