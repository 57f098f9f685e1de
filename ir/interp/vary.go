package interp

// vary returns an input that takes the path of a trace, with daring values for what did not steer it.
func (m *search) vary(t *trace, seed uint64) input {
	const most = 12
	next := m.beginVariant(t, seed)
	for i := len(t.choices) - 1; i > 0; i-- {
		c := &t.choices[i]
		if !c.compared && !c.leaf.scalar.IsPtr() && m.random()%uint64(max(len(t.choices), 2*most)) < most {
			next = m.with(next, override{key: c.key, value: m.daringValue(c.leaf)})
		}
	}
	return next
}

func (m *search) beginVariant(t *trace, seed uint64) input {
	next := t.input
	next.goal, next.keep, next.repairs = 0, true, maxRepairs
	m.input, m.noise = input{style: wild}, seed
	return next
}

func (m *search) daringValue(l leaf) uint64 {
	if l.scalar.IsFloat() {
		return m.chooseFloat(l, noPromise)
	}
	return m.daringInteger(l.width)
}

// mutate returns an input like that of a trace, in which a few values of any kind are at their limits, or alike.
func (m *search) mutate(t *trace, seed uint64) input {
	const few = 4
	next, choices := m.beginVariant(t, seed), t.choices[1:]
	if len(choices) == 0 {
		return next
	}
	changed := 1 + m.random()%uint64(min(len(choices), 2*few))
	all := len(choices) <= few*few && m.random()%2 == 0
	for i := range choices {
		c, other := &choices[i], &choices[m.random()%uint64(len(choices))]
		if !all && m.random()%uint64(len(choices)) >= changed {
			continue
		}
		o := override{key: c.key}
		switch r := m.random() % 8; {
		case c.leaf.scalar.IsPtr() && r < 2 && other.leaf.scalar.IsPtr():
			o.value = other.value.bits + m.random()%2*(m.random()%17-8)
		case c.leaf.scalar.IsPtr() && r == 2:
		case c.leaf.scalar.IsPtr(), c.origin.place == inUnwinding:
			continue
		case r == 0 && other.leaf.scalar.IsFloat() == c.leaf.scalar.IsFloat():
			o.value = other.value.bits
		case r == 1 && c.leaf.scalar.IsInt():
			o.value = m.daringValue(c.leaf) ^ 1<<(uint64(c.leaf.width)-1-m.random()%min(4, uint64(c.leaf.width)))
		case r < 5 && c.leaf.scalar.IsInt():
			o.value = boundary(c.leaf.width, m.random())
		default:
			o.value = m.daringValue(c.leaf)
		}
		next = m.with(next, o)
	}
	return next
}

// boundary returns one of the few numbers at which arithmetic of a width changes its behaviour.
func boundary(width uint8, r uint64) uint64 {
	values := [...]uint64{0, 1, 2, ones(width), ones(width) - 1, signBit(width), signBit(width) - 1, signBit(width) + 1, uint64(width), uint64(width) - 1}
	return values[r%uint64(len(values))] & ones(width)
}
