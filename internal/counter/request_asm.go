//go:build amd64 || arm64

package counter

//go:noescape
func request(words *[6]uintptr)
