package process

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// shedMemory lowers the peak with which the next child is born.
//
// Linux counts the peak of the process that starts a program into the program's own. Nearly
// all of ours is mapped code, which would hide all growth of a small compiler. So those
// pages are unmapped, to be read again from the page cache if need be, and the peak is reset.
func shedMemory() {
	reset, err := os.OpenFile("/proc/self/clear_refs", os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer func() { _ = reset.Close() }() // nothing is buffered
	for _, s := range cleanSpans() {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, s.start, s.end-s.start, unix.MADV_DONTNEED)
	}
	_, _ = reset.WriteString("5")
}

type span struct{ start, end uintptr }

// cleanSpans returns the mappings of files that nothing has written to, or can.
var cleanSpans = sync.OnceValue(func() (clean []span) {
	mappings, _ := os.ReadFile("/proc/self/smaps") // without it, the floor is only higher
	var last span
	readOnlyFile := false
	for line := range strings.Lines(string(mappings)) {
		switch words := strings.Fields(line); {
		case len(words) < 2:
		case !strings.HasSuffix(words[0], ":"): // the heading of a mapping
			_, err := fmt.Sscanf(words[0], "%x-%x", &last.start, &last.end)
			readOnlyFile = err == nil && !strings.Contains(words[1], "w") && len(words) > 5 && words[5][0] == '/'
		case words[0] == "Swap:" && words[1] != "0", words[0] == "Anonymous:" && words[1] != "0":
			readOnlyFile = false // the loader wrote to it first
		case words[0] == "VmFlags:" && readOnlyFile: // the last line of a mapping
			clean = append(clean, last)
		}
	}
	return clean
})
