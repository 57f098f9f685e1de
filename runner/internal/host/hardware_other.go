//go:build !darwin

package host

import (
	"cmp"
	"os"
	"strconv"
	"strings"
)

func hardware() (cpu string, memoryBytes int64) {
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	meminfo, _ := os.ReadFile("/proc/meminfo")
	// Arm processors have numbers and no name.
	numbers := strings.TrimSpace(field(cpuinfo, "CPU implementer") + " " + field(cpuinfo, "CPU part"))
	kibibytes, _ := strconv.ParseInt(strings.TrimSuffix(field(meminfo, "MemTotal"), " kB"), 10, 64)
	return cmp.Or(field(cpuinfo, "model name"), numbers), kibibytes << 10
}

// field returns the value on the first line of the form "name: value".
func field(text []byte, name string) string {
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
