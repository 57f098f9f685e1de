package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// A Listing is the text of an output. It is stored once for each hash, and
// outlives the run that added it, even one that is discarded.
type Listing struct {
	Hash uint64
	Text string
}

// packBytes is how much text is compressed as one. Functions have much in
// common with their neighbours, but to read one is to unpack them all.
const packBytes = 512 << 10

type pack struct {
	data    []byte
	entries []packEntry
}

type packEntry struct {
	hash       uint64
	start, end int
}

// The options are fixed, so neither constructor can fail.
var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(2*packBytes), zstd.WithAllLitEntropyCompression(true))
		return encoder
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<30))
		return decoder
	})
)

func packListings(listings []Listing) (packs []pack) {
	var plain []byte
	var entries []packEntry
	seen := map[uint64]bool{}
	for i, l := range listings {
		if start := len(plain); !seen[l.Hash] {
			seen[l.Hash], plain = true, appendRelative(plain, l.Text)
			entries = append(entries, packEntry{l.Hash, start, len(plain)})
		}
		if len(plain) >= packBytes || i == len(listings)-1 && len(entries) > 0 {
			packs = append(packs, pack{packer().EncodeAll(plain, nil), entries})
			plain, entries = plain[:0], nil
		}
	}
	return packs
}

// The bytes that stand in a pack before a number, and before a byte that would be taken for one of these.
const (
	useMark = iota
	definitionMark
	escapeMark
)

// appendRelative replaces each number of a value or block by its distance from
// the latest to be defined. The same code is then the same bytes wherever it
// stands, which a compressor can use.
func appendRelative(dst []byte, text string) []byte {
	const longest = 9
	latest, copied := int64(0), 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c > '%' || c == ' ' {
			continue
		}
		if c <= escapeMark {
			dst, copied = append(append(dst, text[copied:i]...), escapeMark), i
		}
		end, n := i+1, int64(0)
		for ; (c == '%' || c == '\n') && end < len(text) && end-i <= longest && text[end]-'0' <= 9; end++ {
			n = 10*n + int64(text[end]-'0')
		}
		if end == i+1 || text[i+1] == '0' {
			continue
		}
		mark, distance := byte(useMark), n-latest
		if c == '\n' || i >= 3 && text[i-3] == '\n' {
			mark, latest = definitionMark, n
		}
		dst = binary.AppendVarint(append(append(dst, text[copied:i+1]...), mark), distance)
		copied, i = end, end-1
	}
	return append(dst, text[copied:]...)
}

var errDamagedListing = errors.New("a stored listing is damaged")

func absolute(data []byte) (string, error) {
	text := make([]byte, 0, len(data)+len(data)/4)
	latest := int64(0)
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c > escapeMark:
			text = append(text, c)
		case c == escapeMark && i+1 < len(data):
			i++
			text = append(text, data[i])
		default:
			distance, size := binary.Varint(data[i+1:])
			if size <= 0 {
				return "", errDamagedListing
			}
			text, i = strconv.AppendInt(text, latest+distance, 10), i+size
			if c == definitionMark {
				latest += distance
			}
		}
	}
	return string(text), nil
}

func writePacks(ctx context.Context, tx *sql.Tx, packs []pack) error {
	var places []place
	for _, p := range packs {
		var id int64
		if err := tx.QueryRowContext(ctx, `INSERT INTO pack (data) VALUES (?) RETURNING id`, p.data).Scan(&id); err != nil {
			return err
		}
		for _, e := range p.entries {
			places = append(places, place{id, e})
		}
	}
	slices.SortFunc(places, func(a, b place) int { return byStoredHash(a.hash, b.hash) })
	return insert(ctx, tx, `INSERT OR IGNORE INTO listing (hash, pack_id, start, length)`, "", places,
		func(args []any, p *place) []any { return append(args, int64(p.hash), p.pack, p.start, p.end-p.start) })
}

// HasListings reports, for each hash, whether its listing is stored already.
// Like [Writer.Routes], it may miss what was added a moment ago.
func (w *Writer) HasListings(ctx context.Context, hashes []uint64) ([]bool, error) {
	found, err := collect(ctx, w.store.db, func(at *int64) []any { return []any{at} },
		`SELECT wanted.key FROM json_each(?) AS wanted CROSS JOIN listing ON hash = wanted.value`,
		jsonInts(len(hashes), func(i int) int64 { return int64(hashes[i]) }))
	has := make([]bool, len(hashes))
	for _, at := range found {
		has[at] = true
	}
	return has, w.store.wrap(err)
}

// Listing returns the text of the output with a hash, or an error that matches [ErrNotFound].
func (s *Store) Listing(ctx context.Context, hash uint64) (string, error) {
	var at place
	err := s.db.QueryRowContext(ctx, selectPlaces+` WHERE hash = ?`, int64(hash)).Scan(placeFields(&at)...)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("listing of %016x: %w", hash, ErrNotFound)
	}
	if err != nil {
		return "", s.wrap(err)
	}
	text, err := (&packReader{q: s.db}).text(ctx, at)
	return text, s.wrap(err)
}

// A place is where a listing lies.
type place struct {
	pack int64
	packEntry
}

const selectPlaces = `SELECT hash, pack_id, start, start + length FROM listing`

func placeFields(p *place) []any { return []any{(*hash)(&p.hash), &p.pack, &p.start, &p.end} }

// A packReader keeps the last pack that it unpacked.
type packReader struct {
	q     querier
	pack  int64
	plain []byte
}

func (r *packReader) text(ctx context.Context, at place) (string, error) {
	if r.pack != at.pack {
		var data []byte
		// A prune may have moved the listing since its place was read.
		err := r.q.QueryRowContext(ctx, `SELECT data FROM listing JOIN pack ON id = pack_id WHERE hash = ? AND id = ?`, int64(at.hash), at.pack).Scan(&data)
		if errors.Is(err, sql.ErrNoRows) {
			err = fmt.Errorf("listing of %016x: %w", at.hash, ErrNotFound)
		}
		if err != nil {
			return "", err
		}
		if r.plain, err = unpacker().DecodeAll(data, r.plain[:0]); err != nil {
			return "", errDamagedListing
		}
		r.pack = at.pack
	}
	if at.start < 0 || at.start > at.end || at.end > len(r.plain) {
		return "", errDamagedListing
	}
	return absolute(r.plain[at.start:at.end])
}

// unpackedSize reads the start of a pack. It is 0 if that does not say.
func unpackedSize(head []byte) int64 {
	var header zstd.Header
	if header.Decode(head) != nil {
		return 0
	}
	return int64(header.FrameContentSize)
}
