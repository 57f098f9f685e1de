package process

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOurOwnCodeIsNoPartOfAChildsPeak(t *testing.T) {
	const size = 256 << 20
	file, err := os.Create(filepath.Join(t.TempDir(), "code"))
	if err != nil {
		t.Fatal(err)
	}
	code, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ, unix.MAP_PRIVATE)
	if err := errors.Join(err, file.Truncate(size), file.Close()); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(code) }()
	if bytes.IndexByte(code, 1) >= 0 { // which makes every page resident
		t.Fatal("the file is not blank")
	}

	exit, err := Command{Words: []string{"true"}}.Measure(FileLimit{})
	if err != nil || exit.PeakBytes > size/2 {
		t.Errorf("got a peak of %d bytes, and %v", exit.PeakBytes, err)
	}
}
