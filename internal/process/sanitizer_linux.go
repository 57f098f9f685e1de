package process

import (
	"bytes"
	"debug/elf"
)

// checksForLeaks reports whether a program was built with AddressSanitizer or LeakSanitizer.
// Such a program traces its own threads when it exits, and fails if another is tracing them.
func checksForLeaks(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }() // nothing was written
	section := file.Section(".dynstr")
	if section == nil {
		return false
	}
	names, _ := section.Data() // of its libraries and dynamic symbols; none if they cannot be read
	for _, mark := range []string{"__asan_init", "__lsan_init", "liblsan.so"} {
		if bytes.Contains(names, []byte(mark)) {
			return true
		}
	}
	return false
}
