package workloads

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ReadSource returns the bytes of a source as a compiler is to see them: unpacked if it is packed, and otherwise as they are.
func ReadSource(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	var size int64
	if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	d := decoder{MaxModuleBytes}
	data, err := d.readAll("reading", file, size)
	if _, packed := UnpackedName(path); err == nil && packed {
		data, err = d.inflateAny(data)
	}
	if err == nil && bytes.HasPrefix(data, []byte(lfsPointer)) {
		err = fmt.Errorf("this is %s", otherFormats[lfsPointer])
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// UnpackedName returns the name of a source's file without any .gz or .zst, and whether it had one.
func UnpackedName(path string) (name string, packed bool) {
	name = filepath.Base(path)
	extension := filepath.Ext(name)
	if !strings.EqualFold(extension, ".gz") && !strings.EqualFold(extension, ".zst") {
		return name, false
	}
	return strings.TrimSuffix(name, extension), true
}
