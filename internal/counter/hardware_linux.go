package counter

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Hardware counter counts in user mode only, which needs no privilege. It must be closed.
type Hardware struct{ fds []int }

// ForThread counts the calling thread, to which the goroutine must be locked.
func ForThread() (*Hardware, error) { return open(0) }

// ForChildren counts the programs that the calling thread starts, with all
// their threads and children. The goroutine must be locked to the thread.
func ForChildren() (*Hardware, error) {
	return open(unix.PerfBitDisabled | unix.PerfBitInherit | unix.PerfBitEnableOnExec)
}

func open(bits uint64) (*Hardware, error) {
	const typeShift = 32 // PERF_PMU_TYPE_SHIFT
	kinds := []uint64{0}
	if Retired.Type == unix.PERF_TYPE_HARDWARE && len(coreKinds()) > 1 {
		kinds = coreKinds()
	}
	h := new(Hardware)
	for _, kind := range kinds {
		attr := unix.PerfEventAttr{
			Type: Retired.Type, Config: Retired.Config | kind<<typeShift,
			Bits:        bits | unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv,
			Read_format: unix.PERF_FORMAT_TOTAL_TIME_ENABLED | unix.PERF_FORMAT_TOTAL_TIME_RUNNING,
		}
		attr.Size = uint32(unsafe.Sizeof(attr))
		fd, err := unix.PerfEventOpen(&attr, 0, -1, -1, unix.PERF_FLAG_FD_CLOEXEC)
		if err != nil {
			h.Close()
			return nil, fmt.Errorf("opening the hardware counter: %w", err)
		}
		h.fds = append(h.fds, fd)
	}
	return h, nil
}

// coreKinds returns the units of a processor with several kinds of core. Each counts only on its own.
var coreKinds = sync.OnceValue(func() (kinds []uint64) {
	lists, _ := filepath.Glob("/sys/bus/event_source/devices/*/cpus")
	for _, list := range lists {
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(list), "type"))
		if kind, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 32); err == nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
})

// Read returns the count so far. That of a child is whole once the child has ended.
func (h *Hardware) Read() (int64, error) {
	var count, enabled, running uint64
	for _, fd := range h.fds {
		var words [3 * 8]byte
		if _, err := unix.Read(fd, words[:]); err != nil {
			return 0, fmt.Errorf("reading the hardware counter: %w", err)
		}
		if enabled == 0 { // the others are read later, and so have more
			enabled = binary.NativeEndian.Uint64(words[8:])
		}
		count += binary.NativeEndian.Uint64(words[:])
		running += binary.NativeEndian.Uint64(words[16:])
	}
	const tolerance = 10_000
	if running < enabled-enabled/tolerance {
		return 0, ErrShared
	}
	return int64(count), nil
}

// Close gives the counter back.
func (h *Hardware) Close() {
	for _, fd := range h.fds {
		_ = unix.Close(fd) // nothing was written
	}
}
