package cli

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages asks for huge pages under the heap that optimising a large file will take.
// That spares most page faults, where the kernel gives such pages only on request.
//
// Go has no setting for it. So this allocates a block, advises on it and frees it, all
// without touching it. The heap then grows into the block, and only what it uses is resident.
func useHugePages(path string) {
	const (
		minFile     = 4 << 20 // below this, the collection costs as much as the pages save
		heapPerByte = 5
		maxBlock    = 1 << 30
	)
	info, err := os.Stat(path)
	if err != nil || info.Size() < minFile {
		return
	}
	block := make([]byte, min(info.Size(), maxBlock/heapPerByte)*heapPerByte)
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // small pages serve too
	runtime.GC()
}
