package object

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

func newFile(objects []object) *File {
	file := &File{}
	var rows, inIR []*group
	var padding int64
	unowned := &group{name: Unowned}
	for _, o := range objects {
		var named []*symbol.Body
		for _, b := range o.Bodies {
			if o.Opaque {
				b.Instructions = -1
			}
			if len(b.Names) == 0 || symbol.IsOutlined(b.Names[0].Source) {
				unowned.bodies = append(unowned.bodies, b)
			} else {
				named = append(named, b)
			}
		}
		f := newFamily(named)
		rows = append(rows, f.groups(o, named, false)...)
		inIR = append(inIR, f.groups(o, named, true)...)
		padding += o.Padding
		file.DataBytes += o.DataBytes
		file.prefix = o.Prefix
	}

	names := uniqueNames(rows)
	slices.SortFunc(rows, func(a, b *group) int { return cmp.Compare(names[a], names[b]) })
	file.Functions = make([]Function, 0, len(rows)+1)
	for _, g := range rows {
		file.Functions = append(file.Functions, g.function(names[g]))
	}
	if row := unownedRow(unowned, padding); row.CodeBytes > 0 {
		if slices.ContainsFunc(objects, func(o object) bool { return o.Opaque }) {
			row.Instructions = -1
		}
		file.Functions = append(file.Functions, row)
	}
	file.index(rows, inIR)
	return file
}

// uniqueNames adds its file to a name that several functions have, unless it is the only global one.
func uniqueNames(groups []*group) map[*group]string {
	type count struct{ all, global int }
	counts := make(map[string]count, len(groups))
	for _, g := range groups {
		c := counts[g.name]
		c.all++
		if !g.local {
			c.global++
		}
		counts[g.name] = c
	}
	names := make(map[*group]string, len(groups))
	taken := map[string]bool{Unowned: true}
	uses := map[string]int{}
	for _, g := range groups {
		name := g.name
		c := counts[name]
		keepsName := c.all == 1 || (c.global == 1 && !g.local)
		if !keepsName && (g.file != "" || g.local) {
			name = fmt.Sprintf("%s (%s)", name, cmp.Or(g.file, "local"))
		}
		unique := name
		for taken[unique] {
			uses[name]++
			unique = symbol.Nth(name, uses[name]+1)
		}
		names[g], taken[unique] = unique, true
	}
	return names
}

func (g *group) function(name string) Function {
	f := Function{Name: name}
	size := len(name) + len(":\n")
	for _, b := range g.bodies {
		size += len(b.Lines)
	}
	f.Listing = appendHeading(make([]byte, 0, size), name)
	for i, b := range g.bodies {
		if i > 0 || b.Title != g.name {
			f.Listing = appendHeading(f.Listing, b.Title)
		}
		f.Listing = append(f.Listing, b.Lines...)
		f.CodeBytes += b.Bytes
		if b.Instructions < 0 || f.Instructions < 0 {
			f.Instructions = -1
		} else {
			f.Instructions += b.Instructions
		}
		for _, name := range b.Names {
			f.Parts = append(f.Parts, name.Symbol)
		}
	}
	return f
}

func appendHeading(listing []byte, name string) []byte {
	return append(append(listing, symbol.OneLine(name)...), ":\n"...)
}

func unownedRow(g *group, padding int64) Function {
	slices.SortStableFunc(g.bodies, func(a, b *symbol.Body) int {
		return cmp.Or(cmp.Compare(a.Title, b.Title), bytes.Compare(a.Lines, b.Lines))
	})
	row := g.function(Unowned)
	if padding > 0 {
		row.CodeBytes += padding
		row.Listing = fmt.Appendf(row.Listing, "\t.padding %d\n", padding)
	}
	return row
}

// index prepares for Named. Most functions of IR are whole rows, and are not listed twice.
func (f *File) index(rows, inIR []*group) {
	rowOf := make(map[*symbol.Body]int, len(rows))
	for i, g := range rows {
		for _, b := range g.bodies {
			rowOf[b] = i
		}
	}
	f.bySymbol, f.bySource = make(map[string]*Function, len(inIR)), make(map[string]*Function, len(inIR))
	for _, g := range inIR {
		row := rowOf[g.bodies[0]]
		function := &f.Functions[row]
		if len(g.bodies) != len(rows[row].bodies) {
			function = new(g.function(g.name))
		}
		for _, b := range g.bodies {
			for _, name := range b.Names {
				if f.bySource[name.Source] == nil || !g.local {
					f.bySource[name.Source] = function
				}
				if f.bySymbol[name.Symbol] == nil || !g.local {
					f.bySymbol[name.Symbol] = function
				}
			}
		}
	}
}
