package collect

import (
	"strings"
	"sync"
)

// A memo runs each command that many units need once, and keeps the answer.
type memo[T any] struct {
	mu      sync.Mutex
	answers map[string]func() (T, error)
}

func (m *memo[T]) get(words []string, ask func() (T, error)) (T, error) {
	key := keyOf(words)
	m.mu.Lock()
	if m.answers == nil {
		m.answers = map[string]func() (T, error){}
	}
	if m.answers[key] == nil {
		m.answers[key] = sync.OnceValues(ask)
	}
	answer := m.answers[key]
	m.mu.Unlock()
	return answer()
}

// keyOf joins words with a byte that none can hold.
func keyOf(words []string) string { return strings.Join(words, "\x00") }
