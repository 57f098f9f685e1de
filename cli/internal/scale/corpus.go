package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// shape is a function as a front end leaves it, with a name as long as those of
// real code. It is small on purpose: the less there is to optimise, the more of
// the time goes to the runner and the store, whose growth is in question.
const shape = `define i32 @"example.com/synthetic/package%d.(*Receiver).Method%d"(i32 %%x, ptr %%p) {
entry:
  %%slot = alloca i32
  %%a = %s i32 %%x, %d
  store i32 %%a, ptr %%slot
  %%small = icmp ult i32 %%x, %d
  br i1 %%small, label %%then, label %%done
then:
  %%v = load i32, ptr %%p
  %%b = %s i32 %%v, %d
  %%c = add i32 %%b, 0
  store i32 %%c, ptr %%slot
  br label %%done
done:
  %%unused = mul i32 %%a, %%x
  %%result = load i32, ptr %%slot
  ret i32 %%result
}
`

// writeCorpus writes n functions, no two alike, so that no result is shared.
func writeCorpus(dir string, n int) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 0))
	operation := func() string { return []string{"add", "sub", "mul", "xor", "and", "or"}[random.IntN(6)] }
	var text []byte
	for i := range n {
		module := i / *perModule
		text = fmt.Appendf(text, shape, module, i, operation(), random.Int32(), i+2, operation(), random.Int32())
		if (i+1)%*perModule == 0 || i == n-1 {
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%06d.ll", module)), text, 0o666); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	return nil
}
