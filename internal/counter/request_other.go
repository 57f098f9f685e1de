//go:build !amd64 && !arm64

package counter

// request cannot reach valgrind here, so a worker under it gives no count.
func request(*[6]uintptr) {}
