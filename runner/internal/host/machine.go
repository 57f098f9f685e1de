// Package host describes where a run happens: the machine and the binary.
package host

import (
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/store"
)

// Machine describes this machine. What cannot be learnt is left empty.
func Machine() store.Machine {
	name, _ := os.Hostname()
	cpu, memory := hardware()
	return store.Machine{Host: name, OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: cpu, Cores: runtime.NumCPU(), MemoryBytes: memory}
}

// Binary identifies the running program.
func Binary() (store.Worker, error) {
	path, err := os.Executable()
	if err != nil {
		return store.Worker{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return store.Worker{}, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	digest := xxhash.New()
	if _, err := io.Copy(digest, file); err != nil {
		return store.Worker{}, err
	}
	binary := store.Worker{Hash: digest.Sum64()}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				binary.Revision = setting.Value
			case "vcs.modified":
				binary.Modified = setting.Value == "true"
			}
		}
	}
	return binary, nil
}
