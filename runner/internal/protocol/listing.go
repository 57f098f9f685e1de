package protocol

import (
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Listings holds printed functions, each ended by a zero byte, in one zstd frame.
// A first run has a hundred megabytes of them, which JSON would be slow to carry.
type Listings []byte

// The options are fixed, so neither constructor can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<18))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

// NewListings compresses texts that each end in a zero byte.
func NewListings(texts []byte) Listings {
	if len(texts) == 0 {
		return nil
	}
	return compressor().EncodeAll(texts, nil)
}

// Texts returns the functions.
func (l Listings) Texts() ([]string, error) {
	plain, err := decompressor().DecodeAll(l, nil)
	texts := strings.Split(string(plain), "\x00")
	return texts[:len(texts)-1], err
}
