package process

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ballast is 16 MiB of read-only data, which stands for the code of a large program.
const (
	dots128 = "................................................................" +
		"................................................................"
	dots1K   = dots128 + dots128 + dots128 + dots128 + dots128 + dots128 + dots128 + dots128
	dots8K   = dots1K + dots1K + dots1K + dots1K + dots1K + dots1K + dots1K + dots1K
	dots64K  = dots8K + dots8K + dots8K + dots8K + dots8K + dots8K + dots8K + dots8K
	dots512K = dots64K + dots64K + dots64K + dots64K + dots64K + dots64K + dots64K + dots64K
	dots4M   = dots512K + dots512K + dots512K + dots512K + dots512K + dots512K + dots512K + dots512K
	ballast  = dots4M + dots4M + dots4M + dots4M
)

func peakOfTrue(t *testing.T) int64 {
	t.Helper()
	exit, err := Command{Words: []string{"true"}}.Measure(FileLimit{})
	if err != nil {
		t.Fatal(err)
	}
	return exit.PeakBytes
}

func TestOurOwnCodeIsNoPartOfAChildsPeak(t *testing.T) {
	before := peakOfTrue(t)
	if strings.IndexByte(ballast, '!') >= 0 { // which makes every page resident
		t.Fatal("the ballast is not blank")
	}
	if after := peakOfTrue(t); after-before > int64(len(ballast)/2) {
		t.Errorf("the peak rose from %d to %d bytes", before, after)
	}
}

// How much a fault brings in depends on how the kernel cached the file, so the bound is tested instead.
func TestNoFaultCanBringBackMuchOfOurCode(t *testing.T) {
	shedMemory()
	start := uintptr(unsafe.Pointer(unsafe.StringData(ballast)))
	end := start + uintptr(len(ballast))
	var largest uintptr
	for _, m := range readMappings() {
		if m.start < end && start < m.end {
			largest = max(largest, m.end-m.start)
		}
	}
	if largest == 0 || largest > 256<<10 {
		t.Errorf("the largest mapping has %d bytes", largest)
	}
}

func TestMeasuringSparesMemoryWhereAFileWasOnceMapped(t *testing.T) {
	const size = 1 << 20
	path := filepath.Join(t.TempDir(), "table")
	if err := os.WriteFile(path, make([]byte, size), 0o666); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	mapped, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(mapped) }()
	cleanSpans = sync.OnceValue(prepareShedding) // as in a process that has measured nothing yet
	peakOfTrue(t)

	const heap = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_FIXED
	if _, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&mapped[0]), size, unix.PROT_READ|unix.PROT_WRITE, heap); err != nil {
		t.Fatal(err)
	}
	want := bytes.Repeat([]byte{1}, size)
	copy(mapped, want)
	peakOfTrue(t)
	if !bytes.Equal(mapped, want) {
		t.Error("the memory that took the file's place was wiped")
	}
}
