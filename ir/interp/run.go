package interp

// A run is one execution of a function, and its budget.
type run struct {
	side       side
	recording  bool
	aiming     bool // a replay that suggests inputs, as a recording does
	unit       *unit
	trace      *trace
	seed       uint64
	serial     uint32 // tells the state of this run from what earlier ones left
	program    *program
	at         *inst
	steps      int // instructions executed
	effort     int // work beyond that, in the same unit
	limit      int // on their sum
	events     int
	resolution resolution
	resuming   int // frames of bytecode that are running
}

// steers reports whether the run counts goals and suggests inputs.
func (m *run) steers() bool { return m.recording || m.aiming }

// An ending says why a run stopped. It travels by panic, from wherever that is found.
type ending struct {
	kind    endKind
	reason  string
	culprit choiceID // the choice to try otherwise
	repair  overrideKind
	wanted  uint64 // if not 0, the value to try
}

type endKind uint8

const (
	endComplete endKind = iota
	endUndefined
	endExhausted
	endUnknown // nothing can be said
	endDiffers
)

func (m *run) stop(e ending) { panic(e) }

func (m *run) giveUp(reason string) { m.stop(ending{kind: endUnknown, reason: reason}) }

func (m *run) undefined(reason string, culprit cell) {
	m.stop(ending{kind: endUndefined, reason: reason, culprit: culprit.from})
}

// firstPage is the addresses that are null, or a field of null.
const firstPage = 4096

func (m *run) badPointer(pointer cell) {
	reason := "memory is accessed through a pointer to no object"
	if pointer.bits < firstPage {
		reason = "memory is accessed through a null pointer"
	}
	m.stop(ending{kind: endUndefined, reason: reason, culprit: pointer.from, repair: choiceFresh})
}

func (m *run) spend(effort int) {
	if m.effort += effort; m.steps+m.effort > m.limit {
		m.stop(ending{kind: endExhausted, reason: "it runs for too long"})
	}
}

// attempt runs body up to its ending.
func (m *run) attempt(body func()) (e ending) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if e, ok = r.(ending); !ok {
				panic(r)
			}
		}
	}()
	body()
	return e
}

// undefCell returns a value of which no bit is specified.
func (m *run) undefCell(width uint8, salt uint64) cell {
	if m.recording {
		return cell{open: ones(width)}
	}
	noise := scramble(m.seed, salt)
	switch m.seed & 3 {
	case 0: // the values that are likeliest in practice
		noise = -(noise & 1)
	case 1:
		noise = signBit(max(width, 1)) - noise&1
	}
	return cell{bits: noise & ones(width), mark: markUndef}
}
