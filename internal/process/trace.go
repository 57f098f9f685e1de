package process

// An Exec is a program that a traced command has started, and that has yet to run.
type Exec struct {
	Words []string
	Dir   string // absolute, and without links
	Env   []string
}

// A Watcher hears of each [Exec], which waits for it. It returns
// whether the programs that this one starts are of interest too.
type Watcher func(Exec) (follow bool)
